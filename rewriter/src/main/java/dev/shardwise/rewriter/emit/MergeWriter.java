package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.List;

/** Writes the parts of a subquery that keeps the winning version of each row, over all shards. */
record MergeWriter(Envelope.Merge merge) {
  private static final String DELETED = OwnNames.PREFIX + "deleted";

  /** Of two rows with one version on one shard, the engine keeps the later. */
  private static final String LAST_BLOCK = "toInt64(splitByChar('_', _part)[3])";

  /** What follows its columns. */
  Sql marks() {
    String deleted = merge.deleted();
    return deleted == null ? new Sql() : Sql.of(", ").name(deleted).add(" AS ").name(DELETED);
  }

  /** What follows its table. Only a filter on the key keeps or drops all versions alike. */
  Sql clauses(List<Scalar> filters, ScalarWriter scalars) {
    Sql clauses =
        new Sql()
            .conditions(
                "WHERE",
                filters.stream()
                    .filter(
                        filter ->
                            filter.references().stream()
                                .allMatch(
                                    name ->
                                        name.referent() instanceof ColumnId column
                                            && merge.keeps(column)))
                    .map(scalars::copy)
                    .map(Emitter::bracketed)
                    .toList());
    String version = merge.version();
    if (version != null) {
      clauses.add(" ORDER BY ").name(version).add(" DESC");
      clauses.add(merge.deleted() == null ? "" : ", " + LAST_BLOCK + " DESC");
    }
    return clauses.add(" LIMIT 1 BY " + String.join(", ", merge.key()));
  }

  /** The columns of the SELECT around it. */
  Sql star() {
    return merge.deleted() == null ? Sql.of("*") : Sql.of("* EXCEPT (").name(DELETED).add(")");
  }

  /** The conditions of that SELECT. */
  List<Sql> conditions() {
    return merge.deleted() == null ? List.of() : List.of(new Sql().name(DELETED).add(" = 0"));
  }
}
