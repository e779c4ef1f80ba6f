package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Situation;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks the server's faults about one SELECT, and about its tables and INs. */
public final class Hazards {
  private final Context context;
  private final Block block;
  private final SelectTraits whole;

  public Hazards(Context context, Block block) {
    this.context = context;
    this.block = block;
    this.whole = new SelectTraits(context, block);
  }

  /** Whether that is a fault which gives a wrong result, and no error. */
  public static boolean isSilent(@Nullable Reason reason) {
    return reason != null
        && reason.subjects().stream()
            .anyMatch(subject -> subject instanceof Fault fault && fault.isSilent());
  }

  /** The fault that the SELECT would run into by that step, or null. */
  public @Nullable Reason of(Step step) {
    return ask(step, this::has);
  }

  /** The same, given one trait that only the caller knows. */
  public @Nullable Reason of(Step step, Trait known, boolean holds) {
    return ask(step, trait -> trait == known ? holds : has(trait));
  }

  /** The same for a step that is taken with the table at that position. */
  public @Nullable Reason of(Step step, int position, Block.Access access) {
    return ask(
        step,
        trait -> has(trait, position, access),
        step.sendsSideAsText() ? block.source(position) : null);
  }

  /** The same for a step that is taken with one of its INs. */
  public @Nullable Reason of(Step step, Expression.Subquery in) {
    // The server may print a GLOBAL IN of HAVING, to push it down.
    boolean printed =
        step.sendsSideAsText() || (step == Step.GLOBAL_IN && has(Trait.IN_IS_AFTER_MERGE, in));
    return ask(step, trait -> has(trait, in), printed ? in.source() : null);
  }

  private @Nullable Reason ask(Step step, Situation situation, Rel.@Nullable Source printed) {
    Reason fault = ask(step, situation);
    return fault == null && printed != null ? misprintIn(printed) : fault;
  }

  /** The fault of a SELECT, at any depth, that the server cannot print and read again. */
  private @Nullable Reason misprintIn(Rel.Source source) {
    // A view over no sharded table is never opened, so only its name is sent.
    if (!(source instanceof Rel.Derived derived)
        || (derived.isView() && !source.reads().readsShards())) {
      return null;
    }
    Optional<Reason> fault = context.misprints().get(derived.subplan());
    if (fault == null) {
      fault =
          derived.subplan().blocks().stream()
              .map(this::misprintIn)
              .filter(Objects::nonNull)
              .findFirst();
      context.misprints().put(derived.subplan(), fault);
    }
    return fault.orElse(null);
  }

  private @Nullable Reason misprintIn(Block inner) {
    Reason own = new Hazards(context, inner).of(Step.REPRINT);
    return own != null
        ? own
        : inner.tablesAndSets().stream()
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
    return !block.tables().isEmpty() && whole.has(trait);
  }

  private boolean has(Trait trait, int position, Block.Access access) {
    Rel.Source side = block.source(position);
    TableRef ref = side.ref();
    Input written = ref == null || block.written() == null ? null : ref.input();
    return switch (trait) {
      case SIDE_IS_SENT -> access == Block.Access.BROADCAST;
      case SIDE_IS_GATHERED -> access == Block.Access.GATHER;
      case SIDE_IS_LOCAL -> access == Block.Access.LOCAL;
      case SIDE_HAS_PREWHERE -> Block.prewhereOf(block.tables().get(position)) != null;
      case SIDE_HAS_ALIAS_COLUMN_READ -> SelectTraits.reads(side, Column.Kind.ALIAS);
      case SIDE_HAS_MATERIALIZED_COLUMN_READ -> SelectTraits.reads(side, Column.Kind.MATERIALIZED);
      case SIDE_IS_FILTERED_BY_IN -> whole.isFilteredByIn(position);
      case SIDE_IS_BARE_CTE -> written != null && isBareCte(written);
      case SIDE_IS_FUNCTION -> written != null && written.source().target() instanceof Expr.Call;
      case SIDE_HAS_NAMESAKE -> written != null && hasNamesake(written);
      case SIDE_IS_NAMED_LIKE_A_CTE ->
          written != null
              && !isBareCte(written)
              && context
                  .bound()
                  .withItems()
                  .anyMatch(
                      item -> item.value() == null && item.name().equals(written.qualifier()));
      default -> has(trait, side);
    };
  }

  private static boolean isBareCte(Input side) {
    return side.relation() instanceof Relation.Cte
        && Objects.equals(side.tableName(), side.qualifier());
  }

  private boolean hasNamesake(Input side) {
    String name = side.tableName();
    return name != null
        && name.equals(side.qualifier())
        && Objects.requireNonNull(block.written()).inputs().stream()
            .anyMatch(other -> !other.equals(side) && name.equals(other.tableName()));
  }

  private boolean has(Trait trait, Expression.Subquery in) {
    return switch (trait) {
      case IN_IS_RESULT_COLUMN -> in.ref().isInResultColumn();
      case IN_IS_COMPUTED ->
          Lists.any(block.afterWhere(), value -> value.has(part -> Lists.same(part, in)));
      case IN_TESTS_ANOTHER ->
          in.left().stream()
              .anyMatch(
                  member ->
                      whole.holds(
                          member,
                          part ->
                              part instanceof Expression.Subquery other
                                  && !other.ref().isScalar()));

      case IN_IS_AFTER_MERGE -> !Pushdown.isBeforeMerge(block, in.ref());
      case IN_REACHES_TWO_READS ->
          Pushdown.mayReachTwoReads(block, in)
              || Shards.of(context, block.sources()).presences().haveTwoLevels();
      case IN_RETURNS_LOW_CARDINALITY -> whole.returnsLowCardinality(in);
      default -> has(trait, in.source());
    };
  }

  private boolean has(Trait trait, Rel.Source side) {
    BoundSelect select = block.written();
    BoundSelect first =
        side instanceof Rel.Derived derived ? derived.subplan().first().written() : null;
    return switch (trait) {
      case SIDE_IS_SUBQUERY -> side instanceof Rel.Derived derived && !derived.isView();
      case SIDE_READS_OUTER_CTE ->
          select != null
              && !block.isOutermost()
              && side.reads().readsCteBefore(select.written().span().from());
      case SIDE_IS_SET_OPERATION ->
          side instanceof Rel.Derived derived && derived.subplan().blocks().size() > 1;
      case SIDE_MAY_REPEAT_LABEL ->
          side.relation() instanceof Relation.Subquery
              && first != null
              && !first.itemsThatMayRepeatALabel().isEmpty();
      case SIDE_HAS_VIEW_ARGUMENTS ->
          side.reads().has(Fact.VIEW_ARGUMENTS) && (select != null || keepsCallOfView(side));
      case SIDE_JOIN_CHANGES_ALIAS_COLUMN -> side.reads().has(Fact.JOIN_CHANGES_ALIAS_COLUMN);
      case SIDE_READS_CTE -> side.reads().has(Fact.READS_CTE);
      case SIDE_READS_OWN_NODE -> !side.reads().onOwnNode().isEmpty();

      case SIDE_HAS_LITERAL_KEY -> side.reads().has(Fact.LITERAL_KEY);
      default -> has(trait);
    };
  }

  /** The unparser reads such a view through {@code view()}, but an opaque SELECT keeps its text. */
  private static boolean keepsCallOfView(Rel.Source side) {
    return side instanceof Rel.Derived rows
        && Lists.any(
            rows.subplan().allBlocks(),
            inner ->
                inner.written() != null
                    && inner.isOwnText()
                    && inner.reads().has(Fact.VIEW_ARGUMENTS));
  }
}
