package dev.shardwise.rewriter.spelling;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.AliasColumnUse;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The old analyzer puts the expression of an ALIAS column of the first table in place of its name,
 * and so computes it after the first join. A subquery around the table computes it before. Where
 * that would show, the SELECT must compute the column itself.
 */
public final class AliasColumns {
  private AliasColumns() {}

  public static Result<List<AliasColumn>, Reason> toCompute(
      Server server, BoundSelect select, Input input) {
    if (input.index() > 0 || !server.writesAliasColumnsOut()) {
      return Result.yes(List.of());
    }
    List<AliasColumn> computed = new ArrayList<>(0);
    for (Map.Entry<InputColumn, List<AliasColumnUse>> each : uses(select, input).entrySet()) {
      InputColumn column = each.getKey();
      AliasColumn alias = AliasColumn.of(column);
      if (!showsInPaddedRows(select, alias)
          && !(meetsAliasOfWith(select, column)
              && each.getValue().stream().anyMatch(AliasColumnUse::isAfterJoins))
          && each.getValue().stream()
              .noneMatch(use -> use.mustBeWrittenOut() || use.isKeyOfUsing())) {
        continue;
      }
      if (alias == null || !canCompute(select, alias, each.getValue())) {
        return Result.no(Phrase.ALIAS_COLUMN_WRITTEN_OUT.of(column, input.relation().label()));
      }
      computed.add(alias);
    }
    return Result.yes(computed);
  }

  private static Map<InputColumn, List<AliasColumnUse>> uses(BoundSelect select, Input input) {
    Map<InputColumn, List<AliasColumnUse>> uses = new LinkedHashMap<>(0);
    for (Scalar.Reference name : select.references()) {
      if (name.referent() instanceof InputColumn column
          && column.input().equals(input)
          && column.is(Column.Kind.ALIAS)
          && !select.readsBeforeJoins(name)) {
        uses.computeIfAbsent(column, unused -> new ArrayList<>())
            .add(new AliasColumnUse(select, name));
      }
    }
    return uses;
  }

  /** In a padded row, a key of USING has the value of the right table. */
  private static boolean showsInPaddedRows(BoundSelect select, @Nullable AliasColumn alias) {
    return !select.joins().isEmpty()
        && select.joins().get(0).type().padsLeft()
        && (alias == null || !alias.isZeroWhenPadded() || alias.readsAny(select.usingNames()));
  }

  /** A column takes the place of an alias of WITH where the SELECT reads it, and only there. */
  private static boolean meetsAliasOfWith(BoundSelect select, InputColumn alias) {
    return select.joins().size() <= 1 && !select.hiddenByWith(alias.input()).isEmpty();
  }

  private static boolean canCompute(
      BoundSelect select, AliasColumn alias, List<AliasColumnUse> uses) {
    return (alias.isZeroWhenPadded()
            || select.joins().stream().skip(1).noneMatch(step -> step.type().padsLeft()))
        && uses.stream().noneMatch(use -> use.need() == AliasColumnUse.Need.IMPOSSIBLE)
        // Any other key of USING gets the common type, and in a padded row the right table's value.
        && uses.stream().noneMatch(AliasColumnUse::isKeyOfUsing)
        // There one node takes a name now for the alias of WITH, and now for the column.
        && !(meetsAliasOfWith(select, alias.column())
            && uses.stream().anyMatch(AliasColumnUse::reachesJoin));
  }
}
