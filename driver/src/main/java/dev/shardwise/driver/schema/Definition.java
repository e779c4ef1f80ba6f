package dev.shardwise.driver.schema;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table with its engine and columns, as it was read.
 *
 * @param table null when the table had gone
 * @param mark see {@link Subject.Defined}
 * @param settled false when the table was changed so lately that a further change could have the
 *     same stamp, which counts whole seconds
 * @param skipsShards whether the table's own settings may let a read pass over a shard
 * @param aliases the expression of each ALIAS column
 * @param versionColumns see {@link Catalog#versionColumns}
 * @param otherRights whether it is a view that does not run with the rights of its reader
 */
public record Definition(
    @Nullable Table table,
    String stamp,
    long mark,
    boolean settled,
    boolean skipsShards,
    Map<String, String> aliases,
    List<String> versionColumns,
    boolean otherRights,
    Map<String, String> macros,
    long readAt,
    int bytes) {

  private static final int NAMES_IN_A_QUERY = 200;

  /** Whether this is the table that a listing, started at that time, shows. */
  boolean matches(Listing.Entry entry, long listedAt, ServerInfo server) {
    return macros.equals(server.macros())
        && (readAt - listedAt >= 0 || (settled && stamp.equals(entry.stamp())));
  }

  /** Reads these tables of a database. The result has an entry for each name. */
  static Map<String, Definition> read(
      String database, List<String> names, Lookups lookups, ServerInfo server, Ticker ticker)
      throws SQLException {
    Map<String, Definition> definitions = new HashMap<>();
    UnaryOperator<String> macros = macros(lookups, server);
    for (int from = 0; from < names.size(); from += NAMES_IN_A_QUERY) {
      List<String> some = names.subList(from, Math.min(names.size(), from + NAMES_IN_A_QUERY));
      long now = ticker.read();
      Definition gone =
          new Definition(
              null, "", 0, false, false, Map.of(), List.of(), false, server.macros(), now, 200);
      some.forEach(name -> definitions.put(name, gone));

      String inDatabase = " WHERE database = " + Quoting.string(database);
      String settings = server.settings().forLoad();
      List<Row> tables =
          lookups.load(
              "system.tables" + inDatabase + " AND " + Row.among("name", some) + settings,
              "name",
              "engine",
              "if(engine LIKE '%View' OR (engine = 'Dictionary' AND engine_full = ''),"
                  + " create_table_query, engine_full)",
              Listing.stamp(server),
              // A database that keeps no time of change gives 0.
              "database = 'system' OR (toUInt32(metadata_modification_time) > 0"
                  + " AND metadata_modification_time < now() - 1)",
              Marks.OF_TABLE);
      List<Row> columnRows =
          lookups.load(
              "system.columns" + inDatabase + " AND " + Row.among("table", some) + settings,
              "table",
              "name",
              "type",
              "default_kind",
              "if(default_kind = 'ALIAS', default_expression, '')",
              Marks.OF_NAME);
      Map<String, List<Row>> columnsByTable =
          columnRows.stream().collect(Collectors.groupingBy(row -> row.text(0)));
      Map<String, List<Column>> columns = columns(columnRows);
      Map<String, Map<String, String>> aliases = aliases(columnRows);
      for (Row row : tables) {
        List<Column> own = columns.getOrDefault(row.text(0), List.of());
        Map<String, String> ownAliases = aliases.getOrDefault(row.text(0), Map.of());
        Engine engine = engine(row.text(1), row.text(2), database, macros);
        definitions.put(
            row.text(0),
            new Definition(
                new Table(new TableName(database, row.text(0)), engine, own),
                row.text(3),
                Marks.sum(List.of(row), 5)
                    + Marks.sum(columnsByTable.getOrDefault(row.text(0), List.of()), 5),
                row.number(4) == 1,
                row.text(2).contains("skip_unavailable_shards"),
                ownAliases,
                versionColumns(row.text(2)),
                engine instanceof Engine.View && ViewDefinition.hasOtherRights(row.text(2)),
                server.macros(),
                now,
                bytes(row.text(2), own, ownAliases)));
      }
    }
    return definitions;
  }

  /** Whether the server has put a mark in place of a password or key in this text. */
  static boolean hidesSecret(String sql) {
    return sql.contains("[HIDDEN]");
  }

  /** The strings before them are a Replicated engine's path and replica. */
  static List<String> versionColumns(String engine) {
    Tokens clause = Tokens.of(engine.contains("ReplacingMergeTree(") ? engine : "");
    return !clause.value(0).endsWith("ReplacingMergeTree") || !clause.is(1, "(")
        ? List.of()
        : clause.arguments(1).stream()
            .filter(argument -> argument.length() == 1 && clause.kind(argument.from()).isName())
            .map(argument -> clause.value(argument.from()))
            .toList();
  }

  private static int bytes(String engine, List<Column> columns, Map<String, String> aliases) {
    return 500
        + 2 * engine.length()
        + columns.stream().mapToInt(c -> 120 + 2 * (c.name().length() + c.type().length())).sum()
        + aliases.values().stream().mapToInt(expression -> 120 + 2 * expression.length()).sum();
  }

  private static Map<String, Map<String, String>> aliases(List<Row> columns) {
    Map<String, Map<String, String>> aliases = new HashMap<>();
    for (Row row : columns) {
      if (!row.text(4).isEmpty() && !hidesSecret(row.text(4))) {
        aliases
            .computeIfAbsent(row.text(0), table -> new HashMap<>())
            .put(row.text(1), row.text(4));
      }
    }
    return aliases;
  }

  private static Engine engine(
      String name, String text, String database, UnaryOperator<String> macros) {
    return switch (name) {
      case "View" -> ViewDefinition.view(text);
      case "MaterializedView" -> ViewDefinition.materializedView(text, database, macros);
      case "Dictionary" ->
          text.startsWith(name)
              ? Engine.parse(text, database, macros)
              : Engine.dictionary(text, database);
      case "LiveView", "WindowView" -> new Engine.Opaque(name);
      // A table made AS a table function, which may be remote() or cluster().
      case "Proxy" -> new Engine.Opaque(name);
      default -> Engine.parse(text.isEmpty() ? name : text, database, macros);
    };
  }

  /** Where {@code system.macros} is not granted, {@code getMacro} may still answer. */
  private static UnaryOperator<String> macros(Lookups lookups, ServerInfo server) {
    Map<String, String> known = new HashMap<>(server.macros());
    Function<String, String> ask =
        macro -> {
          try {
            String from = "system.one" + server.settings().forLoad();
            return lookups.load(from, "getMacro(" + Quoting.string(macro) + ")").get(0).text(0);
          } catch (SQLException e) {
            return "{" + macro + "}";
          }
        };
    return name -> ServerInfo.expand(name, macro -> known.computeIfAbsent(macro, ask));
  }

  private static Map<String, List<Column>> columns(List<Row> rows) {
    Map<String, List<Column>> columns = new HashMap<>();
    for (Row row : rows) {
      Column.Kind kind =
          switch (row.text(3)) {
            case "MATERIALIZED" -> Column.Kind.MATERIALIZED;
            case "ALIAS" -> Column.Kind.ALIAS;
            case "EPHEMERAL" -> Column.Kind.EPHEMERAL;
            default -> Column.Kind.ORDINARY;
          };
      columns
          .computeIfAbsent(row.text(0), table -> new ArrayList<>())
          .add(new Column(row.text(1), row.text(2), kind));
    }
    return columns;
  }
}
