package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a node tells its parts. Each row has the database, the table, a name, rows and a stamp. */
enum PartSource {
  /** The path holds the table's UUID. */
  SYSTEM_PARTS {
    @Override
    List<Question> questions(Collection<TableName> tables, boolean digests) {
      String stamp = "cityHash64(path, hash_of_all_files)";
      return List.of(
          new Question(
              digests
                  ? List.of("database", "table", "''", "0", "sum(" + stamp + ")")
                  : List.of("database", "table", "name", "rows", stamp),
              Source.PARTS,
              "active AND rows > 0 AND " + Row.naming("table", tables),
              digests ? "database, table" : ""));
    }
  },

  /** Needs no grant but that on the table. The stamp covers the primary key at each mark. */
  INDEX {
    @Override
    List<Question> questions(Collection<TableName> tables, boolean digests) {
      return tables.stream()
          .map(
              table -> {
                String database = Quoting.string(table.database());
                String name = Quoting.string(table.table());
                return new Question(
                    List.of(
                        database,
                        name,
                        digests ? "''" : "part_name",
                        "sum(rows_in_granule)",
                        "sum(cityHash64(tuple(*)))"),
                    Source.ofFunction(
                        "mergeTreeIndex(%s, %s)"
                            .formatted(
                                table.database().isEmpty() ? "currentDatabase()" : database, name)),
                    "",
                    digests ? "part_name = ''" : "part_name");
              })
          .toList();
    }
  };

  /** With {@code digests}, a table has one row, with no name and the sum of its stamps. */
  abstract List<Question> questions(Collection<TableName> tables, boolean digests);

  /** Null if the server and the user's grants leave none. */
  static @Nullable PartSource of(Nodes nodes, ServerVersion version) {
    return nodes.readable().contains(Source.PARTS)
        ? SYSTEM_PARTS
        : version.atLeast(24, 2) ? INDEX : null;
  }

  /** As it is published. */
  String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
