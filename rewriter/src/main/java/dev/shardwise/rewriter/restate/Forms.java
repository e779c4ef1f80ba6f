package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.stream.Stream;

/** What several rules ask of a SELECT. */
final class Forms {
  private Forms() {}

  /**
   * Whether each name is a column, or an alias that it defines itself, and rows come from nothing
   * but its tables.
   */
  static boolean isOrdinary(BoundSelect select) {
    return !select.inputs().isEmpty()
        && select.in(Place.ARRAY_JOIN).isEmpty()
        && select.in(Place.PREWHERE).isEmpty()
        && !select.calls(Nature.RANDOM)
        // Among three tables, the server allows a tie only between two reads of the very same.
        && !(select.joins().size() > 1 && select.hasTiedName())
        && select.inputs().stream()
            .allMatch(
                input ->
                    input.columns() != null
                        && !input.source().sampled()
                        && select.hiddenByWith(input).isEmpty())
        && select.joins().stream().allMatch(JoinStep::usingKeepsTypes)
        && select.joins().stream()
            .noneMatch(
                step ->
                    step.written().head().natural() || step.strictness() == Join.Strictness.PASTE)
        && select.scalars().stream().allMatch(Forms::isOrdinary);
  }

  private static boolean isOrdinary(Scalar part) {
    return !(part instanceof Scalar.Application)
        && !(part instanceof Scalar.Alias alias && alias.item() != null)
        && !part.is("arrayjoin")
        && !part.is(Scalar.Call.EITHER)
        && !(part instanceof Scalar.Reference name && name.referent() == Referent.Other.UNKNOWN);
  }

  /**
   * Whether a rule may merge or leave out rows of its tables. The server may compute a correlated
   * aggregate over one copy of its rows for each outer row with the same key.
   */
  static boolean mayThinRows(BoundSelect select) {
    return isOrdinary(select) && !select.isCorrelated() && !select.holdsCorrelation();
  }

  /** Whether it gives, or aggregates, each row that WHERE lets through, and no other. */
  static boolean takesAllRows(BoundSelect select) {
    return !select.calls(Nature.WINDOW)
        && select.in(Place.LIMIT_BY).isEmpty()
        && select.in(Place.DISTINCT_ON).isEmpty()
        && Stream.of(
                Feature.LIMIT, Feature.SUBTOTALS, Feature.FILL, Feature.QUALIFY, Feature.SETTINGS)
            .noneMatch(select::has);
  }

  /**
   * Whether a copy means the same over that table alone, and cannot throw for a row that the
   * original never saw.
   */
  static boolean mayMoveInto(Input table, Scalar scalar) {
    return scalar.isSelfContained() && scalar.readsOnly(table) && Totality.holdsFor(scalar);
  }

  static boolean isLargeTable(Input input, Sizes sizes) {
    return input.relation() instanceof Relation.Sharded
        && input.source().target() instanceof Expr.Name
        && sizes.isLarge(input.relation());
  }

  static boolean readsLargeTable(Relation relation, Sizes sizes) {
    return relation.reach().readsShards() && sizes.isLarge(relation);
  }

  static ColumnId column(Scalar.Reference name) {
    return (ColumnId) name.referent();
  }
}
