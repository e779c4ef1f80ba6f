package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.FilledText;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks through a plan's edits for a database, or a macro's value, that the source left open. */
final class DatabaseLeaks {
  private final Variant variant;
  private final List<Edit> edits;
  private final Tokens rewritten;

  /** The offsets of the rewritten text that the planner wrote, and did not copy. */
  private final BitSet added = new BitSet();

  /** The offsets of the original text that are not in the rewritten one. */
  private final BitSet dropped = new BitSet();

  private DatabaseLeaks(Variant variant, Plan plan) {
    this.variant = variant;
    this.edits = plan.edits();
    this.rewritten = Tokens.of(plan.sql());
    edits.forEach(edit -> dropped.set(edit.start(), edit.end()));
    int growth = 0;
    for (Edit edit : edits) {
      int at = edit.start() + growth;
      for (Edit.Piece piece : edit.pieces()) {
        if (piece instanceof Edit.Copy copy) {
          dropped.clear(copy.start(), copy.end());
          at += copy.end() - copy.start();
        } else if (piece instanceof Edit.Text text) {
          added.set(at, at + text.text().length());
          at += text.text().length();
        }
      }
      growth = at - edit.end();
    }
  }

  static boolean areIn(Variant variant, Plan plan, String database) {
    DatabaseLeaks leaks = new DatabaseLeaks(variant, plan);
    return leaks.qualifiesTable()
        || leaks.addedTokens().anyMatch(token -> leaks.names(token, database))
        || (variant.filled().hasValues() && (leaks.breaksPlaceholder() || leaks.spellsValue()));
  }

  private IntStream addedTokens() {
    return IntStream.range(0, rewritten.size()).filter(this::isAdded);
  }

  private boolean isAdded(int token) {
    return added.get(rewritten.start(token));
  }

  private boolean qualifiesTable() {
    return rewritten.tableNames().stream()
        .anyMatch(name -> name.length() > 1 && isAdded(name.from()));
  }

  /** As in {@code IN (prod.t)}, or the {@code dictGet('prod.names', …)} of an ALIAS column. */
  private boolean names(int token, String database) {
    String value = rewritten.value(token);
    return rewritten.kind(token) == TokenKind.STRING
        ? value.equals(database) || value.startsWith(database + ".")
        : value.equals(database) && rewritten.is(token + 1, ".");
  }

  private boolean breaksPlaceholder() {
    FilledText filled = variant.filled();
    return dropped.stream().anyMatch(at -> filled.hasValueIn(at, at + 1))
        || edits.stream().flatMapToInt(DatabaseLeaks::boundaries).anyMatch(filled::splitsValue);
  }

  private static IntStream boundaries(Edit edit) {
    return IntStream.concat(
        IntStream.of(edit.start(), edit.end()),
        edit.pieces().stream()
            .flatMapToInt(
                piece ->
                    piece instanceof Edit.Copy copy
                        ? IntStream.of(copy.start(), copy.end())
                        : IntStream.empty()));
  }

  /** As the alias in {@code (SELECT * FROM events_${year}) AS events_2024}. */
  private boolean spellsValue() {
    Tokens original = Tokens.of(variant.sql());
    Set<String> names =
        IntStream.range(0, original.size())
            .filter(at -> original.kind(at).isName())
            .filter(at -> variant.filled().hasValueIn(original.start(at), original.end(at)))
            .mapToObj(original::value)
            .collect(Collectors.toSet());
    return addedTokens().mapToObj(rewritten::value).anyMatch(names::contains);
  }
}
