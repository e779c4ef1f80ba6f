package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Situation;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks the server's faults about one SELECT, and about its tables and INs. */
public final class Hazards {
  private final Context context;
  private final BoundSelect select;
  private final @Nullable SelectTraits whole;

  public Hazards(Context context, BoundSelect select, @Nullable Input first) {
    this.context = context;
    this.select = select;
    this.whole = first == null ? null : new SelectTraits(context, select, first);
  }

  public static Hazards of(Context context, Chain chain) {
    return new Hazards(context, chain.select(), chain.first());
  }

  /** Whether that is a fault which gives a wrong result, and no error. */
  static boolean isSilent(@Nullable Reason reason) {
    return reason != null
        && reason.subjects().stream()
            .anyMatch(subject -> subject instanceof Fault fault && fault.isSilent());
  }

  /** The fault that the SELECT would run into by that step, or null. */
  public @Nullable Reason of(Step step) {
    return ask(step, this::has);
  }

  /** The same, given one trait that only the caller knows. */
  @Nullable Reason of(Step step, Trait known, boolean holds) {
    return ask(step, trait -> trait == known ? holds : has(trait));
  }

  /** The same for a step that is taken with one of its tables. */
  public @Nullable Reason of(Step step, Input side, Exchange exchange) {
    return ask(step, trait -> has(trait, side, exchange), side.relation());
  }

  /** The same for a step that is taken with one of its INs. */
  @Nullable Reason of(Step step, Membership in) {
    return ask(step, trait -> has(trait, in), in.right());
  }

  private @Nullable Reason ask(Step step, Situation situation, Relation side) {
    Reason fault = ask(step, situation);
    return fault == null && step.sendsSideAsText() ? misprintIn(side) : fault;
  }

  /** The fault of a SELECT, at any depth, that the server cannot print and read again. */
  private @Nullable Reason misprintIn(Relation relation) {
    BoundQuery query = relation.query();
    // A view over no sharded table is never opened, so only its name is sent.
    if (query == null || (relation instanceof Relation.View && !relation.reach().readsShards())) {
      return null;
    }
    if (!context.misprints.containsKey(query)) {
      context.misprints.put(
          query,
          query.branches().stream().map(this::misprintIn).filter(Objects::nonNull).findFirst());
    }
    return Objects.requireNonNull(context.misprints.get(query)).orElse(null);
  }

  private @Nullable Reason misprintIn(BoundSelect inner) {
    Input first = inner.inputs().isEmpty() ? null : inner.inputs().get(0);
    Reason own = new Hazards(context, inner, first).of(Step.REPRINT, Trait.IN_SENT_SUBQUERY, true);
    return own != null
        ? own
        : Stream.concat(
                inner.inputs().stream().map(Input::relation),
                inner.memberships().stream().map(Membership::right))
            .map(this::misprintIn)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  private @Nullable Reason ask(Step step, Situation situation) {
    Fault fault = context.server().faultOf(step, situation);
    return fault == null ? null : Phrase.SERVER_FAULT.of(fault);
  }

  private boolean has(Trait trait) {
    return whole != null && whole.has(trait);
  }

  private boolean has(Trait trait, Input side, Exchange exchange) {
    return switch (trait) {
      case SIDE_IS_BARE_CTE ->
          side.relation() instanceof Relation.Cte
              && Objects.equals(side.tableName(), side.qualifier());
      case SIDE_IS_FUNCTION -> side.source().target() instanceof Expr.Call;
      case SIDE_IS_OPTIONAL -> side.index() > 0 && select.joins().get(side.index() - 1).padsRight();

      case SIDE_IS_FINAL -> side.source().isFinal();
      case SIDE_IS_SENT -> exchange == Exchange.BROADCAST;

      case SIDE_IS_GATHERED -> exchange == Exchange.GATHER;
      case SIDE_IS_LOCAL -> exchange == Exchange.LOCAL;
      case SIDE_HAS_PREWHERE -> side.equals(select.prewhere().table());
      case SIDE_HAS_NAMESAKE ->
          side.tableName() != null
              && side.tableName().equals(side.qualifier())
              && select.inputs().stream()
                  .anyMatch(
                      other -> !other.equals(side) && side.tableName().equals(other.tableName()));
      case SIDE_IS_NAMED_LIKE_A_CTE ->
          !has(Trait.SIDE_IS_BARE_CTE, side, exchange)
              && context.cteNames().contains(side.qualifier());
      case SIDE_HAS_ALIAS_COLUMN_READ -> reads(side, Column.Kind.ALIAS);
      case SIDE_HAS_MATERIALIZED_COLUMN_READ -> reads(side, Column.Kind.MATERIALIZED);
      case SIDE_IS_FILTERED_BY_IN -> whole != null && whole.isFilteredByIn(side);
      default -> has(trait, side.relation());
    };
  }

  private boolean reads(Input side, Column.Kind kind) {
    return whole != null && whole.read(side, kind).findAny().isPresent();
  }

  private boolean has(Trait trait, Membership in) {
    return switch (trait) {
      case IN_IS_RESULT_COLUMN -> in.isInResultColumn();
      case IN_TESTS_ANOTHER ->
          in.left().stream().anyMatch(member -> member.has(Membership.class::isInstance));
      case IN_IS_IN_ON -> in.isIn(Place.ON);
      case IN_IS_AFTER_MERGE -> !Pushdown.isBeforeMerge(select, in);
      case IN_REACHES_TWO_READS ->
          Pushdown.mayReachTwoReads(select, in)
              || Shards.of(context, select.inputs().stream().map(Input::relation))
                  .presences()
                  .haveTwoLevels();
      case IN_RETURNS_LOW_CARDINALITY -> SelectTraits.returnsLowCardinality(in);
      default -> has(trait, in.right());
    };
  }

  private boolean has(Trait trait, Relation side) {
    BoundQuery query = side.query();
    return switch (trait) {
      case SIDE_IS_SUBQUERY -> side instanceof Relation.Subquery || side instanceof Relation.Cte;
      case SIDE_READS_OUTER_CTE ->
          !select.isOutermost() && side.reach().readsCteBefore(select.written().span().from());
      case SIDE_IS_SET_OPERATION -> query != null && query.branches().size() > 1;
      case SIDE_MAY_REPEAT_LABEL ->
          side instanceof Relation.Subquery own
              && !own.query().first().itemsThatMayRepeatALabel().isEmpty();
      case SIDE_HAS_VIEW_ARGUMENTS -> side.reach().has(Fact.VIEW_ARGUMENTS);
      case SIDE_READS_CTE -> side.reach().has(Fact.READS_CTE);
      case SIDE_READS_OWN_NODE -> !side.reach().onOwnNode().isEmpty();
      case SIDE_HAS_ARRAY_JOIN -> side.reach().has(Fact.ARRAY_JOIN);
      case SIDE_HAS_LITERAL_KEY -> side.reach().has(Fact.LITERAL_KEY);
      default -> has(trait);
    };
  }
}
