package dev.shardwise.testkit;

import static dev.shardwise.testkit.Http.unhex;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A table, view or dictionary, as {@code system.tables} shows it. */
record TableDefinition(String database, String name, String engine, String ddl) {
  private static final String ALL =
      """
      SELECT hex(database), hex(name), engine, hex(create_table_query) FROM system.tables
      WHERE database NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')
        AND NOT is_temporary AND NOT startsWith(name, '.inner')
      """;
  private static final Pattern STORES_ROWS =
      Pattern.compile(".*MergeTree|Memory|(Tiny|Stripe)?Log|Join|EmbeddedRocksDB");
  private static final Set<String> READS_OTHER_TABLES =
      Set.of("Distributed", "View", "MaterializedView", "Merge", "Dictionary");

  /** The local table behind a Distributed table. Its cluster's name may hold a macro. */
  record Target(String cluster, String table) {}

  static List<TableDefinition> allOn(Node node) {
    return node.query(ALL).stream()
        .map(
            row ->
                new TableDefinition(
                    unhex(row.get(0)), unhex(row.get(1)), row.get(2), unhex(row.get(3))))
        .toList();
  }

  String qualifiedName() {
    return qualify(database, name);
  }

  private static String qualify(String database, String name) {
    return Quoting.name(database) + "." + Quoting.name(name);
  }

  boolean is(String engineName) {
    return engine.equals(engineName);
  }

  /** Whether it has rows of its own, which can be read. A materialized view may have. */
  boolean storesRows() {
    Tokens tokens = Tokens.of(ddl);
    return STORES_ROWS.matcher(engine).matches()
        || (is("MaterializedView") && engineName(tokens) < tokens.size());
  }

  boolean canBeCopied() {
    return storesRows()
        || is("Null")
        || (READS_OTHER_TABLES.contains(engine) && !Mentions.readsNodesDirectly(ddl));
  }

  /** Adds what it might read. The names of its own columns are not among that. */
  void addReferences(Mentions mentions) {
    Tokens tokens = Tokens.of(ddl);
    int opener =
        IntStream.range(0, tokens.size()).filter(at -> tokens.is(at, "(")).findFirst().orElse(0);
    // A view with parameters lists no columns.
    boolean listsColumns = IntStream.range(0, opener).noneMatch(at -> tokens.is(at, "AS"));
    int closer = listsColumns ? tokens.closer(opener) : opener;
    mentions.add(
        tokens,
        at ->
            tokens.kind(at) == TokenKind.STRING
                || (READS_OTHER_TABLES.contains(engine) && (at < opener || at > closer)));
  }

  /** Its DDL with the same columns and a plain engine. */
  String plainDdl() {
    Tokens tokens = Tokens.of(ddl);
    return ddl.substring(0, tokens.start(engineName(tokens))) + "MergeTree ORDER BY tuple()";
  }

  /** For a Distributed table. The server has turned its first three arguments into strings. */
  Target target() {
    Tokens tokens = Tokens.of(ddl);
    List<String> arguments =
        tokens.arguments(engineName(tokens) + 1).stream()
            .map(argument -> tokens.value(argument.from()))
            .toList();
    String itsDatabase = arguments.get(1).isEmpty() ? database : arguments.get(1);
    return new Target(arguments.get(0), qualify(itsDatabase, arguments.get(2)));
  }

  /** Its DDL for a node with no Keeper: a Replicated engine loses its path and replica name. */
  String unreplicatedDdl() {
    return EngineCall.in(Tokens.of(ddl))
        .filter(EngineCall::isReplicatedMergeTree)
        .map(EngineCall::plainStatement)
        .orElse(ddl);
  }

  /** The token after {@code ENGINE =}, or one past the end. */
  private static int engineName(Tokens tokens) {
    return EngineCall.in(tokens).map(EngineCall::at).orElse(tokens.size());
  }
}
