package dev.shardwise.lint.source;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a statement runs under: its placeholders, and what its script's USE, SET and CREATE
 * TEMPORARY TABLE statements have done so far.
 *
 * @param databaseIsSpelledOut whether the last USE has a name, and not a macro
 */
record ScriptSession(
    Placeholders placeholders,
    @Nullable String database,
    boolean databaseIsSpelledOut,
    Map<String, String> settings,
    Set<String> temporaryTables) {

  static ScriptSession start(Placeholders placeholders) {
    return new ScriptSession(placeholders, null, false, Map.of(), Set.of());
  }

  Session applyTo(Session initial) {
    Map<String, String> all = SessionSettings.overridden(initial.settings(), settings);
    return new Session(database == null ? initial.database() : database, all, temporaryTables);
  }

  ScriptSession after(String written) {
    FilledText filled = new FilledText(written, placeholders);
    String statement = filled.text();
    Lexer scanner = new Lexer(statement);
    scanner.next();
    if (scanner.is("USE")) {
      return new ScriptSession(
          placeholders,
          nameAfter(scanner, "DATABASE"),
          !filled.hasValues(),
          settings,
          temporaryTables);
    }
    if (scanner.is("SET")) {
      return afterSet(Tokens.of(statement));
    }
    boolean creates = scanner.is("CREATE");
    if (!creates && !scanner.is("DROP")) {
      return this;
    }
    do {
      scanner.next();
    } while (scanner.is("OR") || scanner.is("REPLACE"));
    if (creates && !scanner.is("TEMPORARY")) {
      return this;
    }
    String name = nameAfter(scanner, "TABLE", "IF", "NOT", "EXISTS");
    Set<String> tables = new HashSet<>(temporaryTables);
    boolean changed = creates ? tables.add(name) : tables.remove(name);
    return changed
        ? new ScriptSession(
            placeholders, database, databaseIsSpelledOut, settings, Set.copyOf(tables))
        : this;
  }

  private ScriptSession afterSet(Tokens tokens) {
    Map<String, String> changed = new HashMap<>();
    for (int at = 1; at < tokens.size(); at++) {
      if (tokens.is(at + 1, "=") && Session.SETTINGS.contains(tokens.value(at))) {
        changed.put(tokens.value(at), tokens.value(at + 2));
      }
    }
    return new ScriptSession(
        placeholders,
        database,
        databaseIsSpelledOut,
        SessionSettings.overridden(settings, changed),
        temporaryTables);
  }

  private static String nameAfter(Lexer scanner, String... keywords) {
    do {
      scanner.next();
    } while (Arrays.stream(keywords).anyMatch(scanner::is));
    return scanner.value();
  }
}
