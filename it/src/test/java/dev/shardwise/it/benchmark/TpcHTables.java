package dev.shardwise.it.benchmark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.StreamSupport;

/** The tables of TPC-H. Each large one is placed by the first column of its primary key. */
final class TpcHTables {
  private static final Set<String> ON_EVERY_NODE = Set.of("nation", "region");
  private static final Map<String, List<String>> LONGER_KEYS =
      Map.of(
          "lineitem",
          List.of("l_orderkey", "l_linenumber"),
          "partsupp",
          List.of("ps_partkey", "ps_suppkey"));

  private TpcHTables() {}

  static List<TpcTable> at(double scaleFactor) {
    return TpchTable.getTables().stream().map(table -> of(table, scaleFactor)).toList();
  }

  private static TpcTable of(TpchTable<?> table, double scaleFactor) {
    String name = table.getTableName();
    String first = table.getColumns().get(0).getColumnName();
    return new TpcTable(
        name,
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + type(column))
            .toList(),
        LONGER_KEYS.getOrDefault(name, List.of(first)),
        ON_EVERY_NODE.contains(name) ? null : first,
        () ->
            StreamSupport.stream(table.createGenerator(scaleFactor, 1, 1).spliterator(), false)
                .map(
                    row ->
                        String.join("\t", row.toLine().replaceFirst("\\|$", "").split("\\|", -1))));
  }

  private static String type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "UInt32";
      case INTEGER -> "Int32";
      case DATE -> "Date";
      case DOUBLE -> "Decimal(15, 2)";
      case VARCHAR -> "String";
    };
  }
}
