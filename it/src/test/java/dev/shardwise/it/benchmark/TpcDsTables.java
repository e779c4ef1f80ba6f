package dev.shardwise.it.benchmark;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * The tables of TPC-DS. Facts are placed by item, and the three customer tables and {@code item} by
 * their own keys. Every node has the rest. No column is Nullable, so a NULL is stored as its type's
 * default.
 */
final class TpcDsTables {
  private static final Map<Table, List<String>> FACT_KEYS =
      Map.of(
          Table.STORE_SALES, List.of("ss_item_sk", "ss_ticket_number"),
          Table.STORE_RETURNS, List.of("sr_item_sk", "sr_ticket_number"),
          Table.CATALOG_SALES, List.of("cs_item_sk", "cs_order_number"),
          Table.CATALOG_RETURNS, List.of("cr_item_sk", "cr_order_number"),
          Table.WEB_SALES, List.of("ws_item_sk", "ws_order_number"),
          Table.WEB_RETURNS, List.of("wr_item_sk", "wr_order_number"),
          Table.INVENTORY, List.of("inv_item_sk", "inv_date_sk", "inv_warehouse_sk"));
  private static final Set<Table> SHARDED_DIMENSIONS =
      Set.of(Table.ITEM, Table.CUSTOMER, Table.CUSTOMER_ADDRESS, Table.CUSTOMER_DEMOGRAPHICS);

  private TpcDsTables() {}

  static List<TpcTable> at(double scaleFactor) {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(table -> of(table, scaleFactor))
        .toList();
  }

  private static TpcTable of(Table table, double scaleFactor) {
    List<String> key = FACT_KEYS.getOrDefault(table, List.of(table.getColumns()[0].getName()));
    Session session = Session.getDefaultSession().withScale(scaleFactor).withTable(table);
    return new TpcTable(
        table.getName(),
        Arrays.stream(table.getColumns())
            .map(column -> column.getName() + " " + type(column.getType()))
            .toList(),
        key,
        FACT_KEYS.containsKey(table) || SHARDED_DIMENSIONS.contains(table) ? key.get(0) : null,
        // A sale comes with its return, if it has one.
        () ->
            StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
                .filter(rows -> !rows.isEmpty())
                .map(
                    rows ->
                        rows.get(0).stream()
                            .map(value -> value == null ? "\\N" : value)
                            .collect(Collectors.joining("\t"))));
  }

  private static String type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER, INTEGER -> "Int64";
      case DATE -> "Date32";
      case DECIMAL ->
          "Decimal(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "String";
    };
  }
}
