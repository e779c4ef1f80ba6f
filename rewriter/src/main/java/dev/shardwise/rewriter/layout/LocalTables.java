package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The local table that may stand in for a Distributed one. */
public final class LocalTables {
  private LocalTables() {}

  /**
   * The initiator resolves the query before the shards do, so it needs the local table too.
   *
   * @param read which of the Distributed table's columns must be the same there
   */
  public static Result<Table, Reason> of(
      Context context, Relation.Sharded sharded, Predicate<Column> read) {
    Table distributed = sharded.distributed();
    if (distributed == null || !(distributed.engine() instanceof Engine.Distributed engine)) {
      return Result.no(Phrase.NO_ONE_LOCAL_TABLE.of(sharded.label()));
    }
    Table local = context.catalog().table(engine.local()).orElse(null);
    if (local == null) {
      return Result.no(Phrase.LOCAL_TABLE_UNSEEN.of(engine.local()));
    }
    if (!(local.engine() instanceof Engine.Plain)) {
      return Result.no(Phrase.LOCAL_TABLE_READS_OTHERS.of(local.name()));
    }
    Table own = sharded.table();
    if (own == null || own.columns().isEmpty()) {
      return Result.no(Phrase.COLUMNS_UNKNOWN.of(sharded.label()));
    }
    boolean twins = own.columns().equals(local.columns());
    List<String> differing =
        own.columns().stream()
            .filter(column -> !twins || column.kind() == Column.Kind.ALIAS)
            .filter(column -> read.test(column) && !isSame(context, own, column, local))
            .map(Column::name)
            .toList();
    return differing.isEmpty()
        ? Result.yes(local)
        : Result.no(Phrase.LOCAL_COLUMNS_DIFFER.of(sharded.label(), differing));
  }

  /**
   * The same, or where the initiator lacks that table, the Distributed one itself: under {@code
   * distributed_product_mode = 'local'} the server has each shard read its own. Only a validation
   * can tell that the shards' tables have the same columns.
   */
  public static Result<Table, Reason> orItself(
      Context context, Relation.Sharded sharded, Predicate<Column> read) {
    Table table = sharded.distributed();
    if (table == null
        || !table.equals(sharded.table())
        || !context.stored(table).equals(table)
        || !context.catalog().provesPlacement()
        || !context.server().mayReadLocalTablesByMode()
        || table.columns().isEmpty()
        || table.columns().stream()
            .anyMatch(column -> column.kind() == Column.Kind.ALIAS && read.test(column))
        || context
            .catalog()
            .cluster(((Engine.Distributed) table.engine()).cluster())
            .filter(layout -> layout.shards().size() > 1)
            .isEmpty()) {
      return of(context, sharded, read);
    }
    return Result.yes(table);
  }

  /**
   * The same as {@link #of} for a reader that takes all the columns of a star, by their position.
   */
  public static Result<Table, Reason> whole(Context context, Relation.Sharded sharded) {
    return of(context, sharded, column -> true)
        .then(
            local ->
                starColumns(context, sharded.table()).equals(starColumns(context, local))
                    ? Result.yes(local)
                    : Result.no(
                        Phrase.LOCAL_COLUMNS_DIFFER.of(
                            sharded.label(), starColumns(context, local))));
  }

  private static List<String> starColumns(Context context, @Nullable Table table) {
    return context.server().nameRules().starOver(table);
  }

  /** A shard gives whatever its own table has by that name, unless the initiator has an ALIAS. */
  private static boolean isSame(Context context, Table own, Column column, Table local) {
    Column other = local.column(column.name()).orElse(null);
    if (other == null || !other.type().equals(column.type())) {
      return false;
    }
    Catalog catalog = context.catalog();
    return column.kind() == Column.Kind.ALIAS
        ? other.kind() == Column.Kind.ALIAS
            && catalog
                .aliasExpression(own, column.name())
                .equals(catalog.aliasExpression(local, column.name()))
        : other.kind() != Column.Kind.EPHEMERAL || column.kind() == Column.Kind.EPHEMERAL;
  }
}
