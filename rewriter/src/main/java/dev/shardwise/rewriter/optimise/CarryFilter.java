package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks of a right side's key what WHERE asks of the left key that it is joined to. A right row that
 * fails matches only left rows that fail too. WHERE drops those, matched or not.
 */
public final class CarryFilter implements SideRule {
  private static final Set<String> COMPARISONS =
      Set.of("equals", "in", "between", "less", "lessorequals", "greater", "greaterorequals");

  @Override
  public Rule rule() {
    return Rule.CARRY_FILTER;
  }

  @Override
  public Optional<Narrowed> apply(Candidate side, Envelope envelope) {
    Context context = side.tools().context();
    // A copy on the sharding key could skip shards that the original does not.
    List<Envelope.Carried> carried =
        side.exchange() == Exchange.LOCAL
                || !context.mayRecast(rule())
                || side.tools().skipping().isOn()
            ? List.of()
            : to(side.chain(), side.position());
    return carried.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Narrowed(
                envelope.carrying(carried),
                Phrase.FILTER_CARRIED.of(side.input().relation().label())));
  }

  /**
   * The conditions of WHERE that the table at that position may be filtered by, through its keys.
   */
  public static List<Envelope.Carried> to(Chain chain, int position) {
    if (position == 0 || !keepsNoUnmatchedRightRow(chain, position - 1)) {
      return List.of();
    }
    List<Envelope.Carried> carried = new ArrayList<>(0);
    for (Equality keys : chain.equalities(position - 1)) {
      for (Scalar filter : chain.select().filters()) {
        if (keys.left().type().hasValuesOf(keys.right().type())
            && !chain.select().seesWithAlias(keys.right().name())
            && keys.left().equals(comparedWithConstants(filter))) {
          carried.add(new Envelope.Carried(filter, keys.right()));
        }
      }
    }
    return carried.stream().distinct().toList();
  }

  private static boolean keepsNoUnmatchedRightRow(Chain chain, int step) {
    return chain.filtersCommuteFrom(step);
  }

  /**
   * The column, if the condition compares a bare one with constants; otherwise null. Such a
   * condition cannot throw.
   */
  public static @Nullable ColumnId comparedWithConstants(Scalar filter) {
    if (!(filter instanceof Scalar.Call call)
        || !COMPARISONS.contains(call.function())
        || filter.references().size() != 1) {
      return null;
    }
    Scalar.Reference name = filter.references().get(0);
    return !name.fixed()
            && call.operands().stream()
                .allMatch(
                    operand ->
                        operand.equals(name)
                            || (operand.references().isEmpty() && operand.isSelfContained()))
        ? name.column()
        : null;
  }
}
