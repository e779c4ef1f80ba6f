package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** The conditions that a table may be filtered by before it is joined. */
public final class EarlyFilters {
  private EarlyFilters() {}

  /** Those of {@link #of} whose copy can do no harm. */
  static List<Scalar> copyable(Tools tools, Chain chain, int position) {
    Relation table = chain.order().get(position).relation();
    return of(tools.context(), chain, position).stream()
        .filter(EarlyFilters::cannotThrow)
        .filter(filter -> !tools.context().writes() || !filter.has(EarlyFilters::mayBindAList))
        .filter(filter -> tools.skipping().mayFilter(table, filter))
        .toList();
  }

  /** A copy sees more rows than the original. */
  private static boolean cannotThrow(Scalar filter) {
    return Totality.holdsFor(filter);
  }

  /** A second copy of a long list could pass max_query_size, and a write has no second try. */
  private static boolean mayBindAList(Scalar part) {
    return (part.written() instanceof Expr.In || part.written() instanceof Expr.Call)
        && part.operands().stream()
            .anyMatch(
                operand ->
                    operand instanceof Scalar.Literal literal
                        && literal.text().tokens().kind(literal.written().span().from())
                            == TokenKind.QUESTION_MARK);
  }

  /** A row that fails one of them could only have led to rows that the SELECT drops. */
  static List<Scalar> of(Context context, Chain chain, int position) {
    return of(context, chain, position, part -> false);
  }

  /** The same, with those that also read the statement's time, as {@code day = today()} does. */
  public static List<Scalar> withClock(Context context, Chain chain, int position) {
    return of(
        context,
        chain,
        position,
        part -> part instanceof Scalar.Call call && Functions.readsClock(call.function()));
  }

  private static List<Scalar> of(
      Context context, Chain chain, int position, Predicate<Scalar> allowed) {
    List<Scalar> candidates = new ArrayList<>();
    JoinStep own = position == 0 ? null : chain.steps().get(position - 1);
    if (own != null
        && (own.kind() == Join.Kind.INNER || own.kind() == Join.Kind.LEFT)
        && own.strictness() != Join.Strictness.ASOF
        && own.strictness() != Join.Strictness.ANY) {
      candidates.addAll(own.conditions());
    }
    if (whereMayGoFirst(chain, position)) {
      candidates.addAll(chain.select().filters());
    }
    Input input = chain.order().get(position);
    return candidates.stream()
        .filter(
            filter ->
                !filter.has(allowed.or(part -> isPortable(chain.select(), part, input)).negate()))
        .filter(
            filter -> !filter.references().isEmpty() && context.mayCopy(filter.written().span()))
        .toList();
  }

  /**
   * Whether a row of that table which fails a condition of WHERE may be left out before the joins.
   */
  public static boolean whereMayGoFirst(Chain chain, int position) {
    for (int index = Math.max(position - 1, 0); index < chain.steps().size(); index++) {
      JoinStep step = chain.steps().get(index);
      boolean asRight = index == position - 1;
      if (wouldChooseAnother(step, asRight) || wouldPadItsPartner(step, asRight)) {
        return false;
      }
    }
    return true;
  }

  /** A dropped row would let the join choose another. */
  private static boolean wouldChooseAnother(JoinStep step, boolean asRight) {
    return asRight
        ? step.strictness() != Join.Strictness.ALL
        : !step.padsLeft() && !step.treatsLeftRowsAlone();
  }

  /** A dropped row would turn its partner into a padded row, which WHERE may let through. */
  private static boolean wouldPadItsPartner(JoinStep step, boolean asRight) {
    return asRight ? step.padsRight() : step.padsLeft();
  }

  /** Whether it may be part of a deterministic function of this table's columns alone. */
  private static boolean isPortable(BoundSelect select, Scalar part, Input input) {
    if (part instanceof Scalar.Reference name) {
      return name.referent() instanceof ColumnId column
          && column.input().equals(input)
          && column.type().isKnown()
          && !name.fixed()
          && !Objects.requireNonNull(name.meaning()).tied()
          && !select.seesWithAlias(column.name())
          && !select.usingNames().contains(column.name());
    }
    return part instanceof Scalar.Literal
        || (part instanceof Scalar.Call call
            && call.nature() == Nature.DETERMINISTIC
            && !call.is("lambda"));
  }
}
