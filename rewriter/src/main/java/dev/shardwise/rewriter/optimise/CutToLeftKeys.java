package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinStep.Equality;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.cost.Effort;
import dev.shardwise.rewriter.cost.Estimates;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Limits;
import dev.shardwise.rewriter.distribute.LocalTables;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Keeps of a large right side only the keys that a small earlier table has. A right row with
 * another key matches nothing, and INNER and LEFT joins never return a right row that matches
 * nothing.
 *
 * <p>That table is read twice, and rows may arrive in between. One with a new key finds no match.
 * An inner join drops it, as if it had come a moment later. A join that would return it as
 * unmatched needs both reads to share a snapshot, or else the first table cut by the very same set.
 */
final class CutToLeftKeys implements SideRule {
  private static final int RATIO = 20;

  /** One set for both sides is an array in the initiator's memory. */
  private static final int MOST_ROWS_FOR_AN_ARRAY = 1_000_000;

  @Override
  public Rule rule() {
    return Rule.CUT_TO_LEFT_KEYS;
  }

  @Override
  public Optional<Narrowed> apply(Candidate side, Envelope envelope) {
    Relation right = side.input().relation();
    if (side.position() == 0
        || side.tools().context().labelsCountSubqueries()
        || !dropsUnmatchedRightRows(side)
        || right.reach().reachedReads() > 1) {
      return Optional.empty();
    }
    return side.chain().equalities(side.position() - 1).stream()
        .map(pair -> pair.left().input())
        .distinct()
        .filter(left -> canBeReadAgain(side, left))
        .flatMap(left -> by(side, left).stream())
        .filter(cut -> pays(side, envelope, cut))
        .min(
            Comparator.comparingDouble(
                cut ->
                    side.tools()
                        .estimates()
                        .keptValues(side.chain().select(), cut.keys().get(0).left())))
        .map(
            cut ->
                new Narrowed(
                    envelope.cutBy(cut),
                    Phrase.CUT_TO_KEYS.of(
                        right.label(), cut.keys().get(0).left().input().relation().label())));
  }

  private static Optional<Envelope.KeyCut> by(Candidate side, Input left) {
    List<Equality> pairs = pairs(side, left);
    boolean first = left.equals(side.chain().first());
    if (pairs.isEmpty() || !fitsLimits(side, left) || (!first && !mayCutByLaterTable(side, left))) {
      return Optional.empty();
    }
    List<Scalar> filters =
        EarlyFilters.copyable(side.tools(), side.chain(), side.chain().position(left));
    // One column keeps a set that travels small.
    return side.exchange() == Exchange.LOCAL
        ? onEachShard(side, pairs, filters)
        : byAllShards(side, pairs.get(0), filters);
  }

  /** A key of a padded row is a default value that the table does not hold. */
  private static boolean mayCutByLaterTable(Candidate side, Input left) {
    return side.exchange() != Exchange.LOCAL
        && side.tools().context().mayRecast(Rule.CUT_TO_LEFT_KEYS)
        && side.chain().steps().get(side.chain().position(left) - 1).isPlainInner()
        && !returnsUnmatchedLeftRows(side);
  }

  /** On one shard nothing is sent, and only a much smaller hash table repays the second read. */
  private static boolean pays(Candidate side, Envelope envelope, Envelope.KeyCut cut) {
    Tools tools = side.tools();
    BoundSelect select = side.chain().select();
    Equality keys = cut.keys().get(0);
    if (tools.sizes().forced()) {
      return true;
    }
    if (cut.local() != null
        && tools.estimates().keptValues(select, keys.left()) * RATIO
            > tools.estimates().values(keys.right())) {
      return false;
    }
    Function<Envelope, Effort> price =
        one -> tools.pricing().of(side.plan().with(side.position(), side.side().in(one)));
    return price.apply(envelope.cutBy(cut)).cost() < price.apply(envelope).cost();
  }

  private static List<Equality> pairs(Candidate side, Input left) {
    BoundSelect select = side.chain().select();
    return side.chain().equalities(side.position() - 1).stream()
        .filter(
            pair ->
                pair.left().input().equals(left)
                    && (pair.left().type().equals(pair.right().type())
                        || (pair.left().type().hasValuesOf(pair.right().type())
                            && !returnsUnmatchedLeftRows(side)))
                    && pair.left().type().hashesLike(pair.right().type())
                    && !select.seesWithAlias(pair.left().name())
                    && !select.seesWithAlias(pair.right().name()))
        .toList();
  }

  /** A colocated right row meets only its own shard's left rows, so no key needs to travel. */
  private static Optional<Envelope.KeyCut> onEachShard(
      Candidate side, List<Equality> pairs, List<Scalar> filters) {
    Context context = side.tools().context();
    Relation.Sharded left = (Relation.Sharded) side.chain().first().relation();
    // Such a server would copy a GLOBAL IN into the subquery, and refuse it.
    return !context.server().allowsNestedGlobal()
        ? Optional.empty()
        : LocalTables.of(
                context, left, column -> side.chain().select().mentioned().contains(column.name()))
            .result()
            .filter(
                local ->
                    (context.server().readsOneSnapshot()
                            && ((Engine.Plain) local.engine()).name().endsWith("MergeTree"))
                        || (!returnsUnmatchedLeftRows(side)
                            && !isFinal(side, side.chain().first())))
            .map(local -> new Envelope.KeyCut(pairs, filters, local, false, false));
  }

  /** With FINAL, a row that is replaced between the two reads could be lost. */
  private static Optional<Envelope.KeyCut> byAllShards(
      Candidate side, Equality pair, List<Scalar> filters) {
    Estimates estimates = side.tools().estimates();
    double leftRows = estimates.kept(side.chain().select(), pair.left().input());
    double keys = estimates.keptValues(side.chain().select(), pair.left());
    boolean repeats =
        leftRows > 2 * keys && side.tools().limits().allow(Limits.Of.DISTINCT, leftRows);
    boolean bothSides = returnsUnmatchedLeftRows(side);
    // The server takes two copies of an IN that holds such an array for different groups.
    boolean fitsArray =
        !(leftRows > MOST_ROWS_FOR_AN_ARRAY)
            && !side.tools().context().groupsByIn()
            && !side.tools().context().server().cachesOnlyDeterministicQueries();
    return isFinal(side, pair.left().input())
            || (bothSides && !(fitsArray && whereMayCutFirstTable(side, pair.left())))
        ? Optional.empty()
        : Optional.of(new Envelope.KeyCut(List.of(pair), filters, null, bothSides, repeats));
  }

  private static boolean whereMayCutFirstTable(Candidate side, ColumnId key) {
    BoundSelect select = side.chain().select();
    Input left = key.input();
    String qualifier = Objects.requireNonNull(left.qualifier());
    return select.owners(qualifier) == 0
        && !select.hasAlias(qualifier)
        && !select.hasAlias(key.name())
        && key.is(Column.Kind.ORDINARY)
        && select.inputs().stream()
            .noneMatch(other -> !other.equals(left) && qualifier.equals(other.tableName()))
        && !(select.written().where() instanceof Expr.Aliased)
        && !(side.tools().context().writes() && Totality.mayBeGuarded(select))
        && side.chain().filtersCommuteFrom(0)
        && left.relation().reach().reachedReads() <= 1;
  }

  /**
   * After a RIGHT or FULL join, the first table's key may be a default value that it does not hold.
   */
  private static boolean dropsUnmatchedRightRows(Candidate side) {
    List<JoinStep> steps = side.chain().steps();
    return !returnsUnmatchedRightRows(steps.get(side.position() - 1))
        && steps.subList(0, side.position() - 1).stream().noneMatch(JoinStep::padsLeft);
  }

  private static boolean returnsUnmatchedRightRows(JoinStep step) {
    return step.padsLeft();
  }

  private static boolean returnsUnmatchedLeftRows(Candidate side) {
    JoinStep own = side.chain().steps().get(side.position() - 1);
    return own.kind() == Join.Kind.LEFT && own.strictness() != Join.Strictness.SEMI;
  }

  private static boolean isFinal(Candidate side, Input left) {
    return left.source().isFinal() || side.tools().context().settings().mayBeOn(Setting.FINAL);
  }

  private static boolean canBeReadAgain(Candidate side, Input left) {
    Context context = side.tools().context();
    Table table = left.relation().table();
    boolean reachable =
        left.relation() instanceof Relation.Sharded
            || (left.relation() instanceof Relation.Plain && side.exchange() == Exchange.NONE);
    return side.plan().sides().get(0).exchange() != Exchange.LOCAL
        && table != null
        && reachable
        && (!(context.stored(table).engine() instanceof Engine.Plain plain) || plain.storesRows())
        && left.source().target() instanceof Expr.Name
        && side.chain().select().in(Place.PREWHERE).isEmpty()
        && !context.server().turnsInsIntoJoins()
        && context.server().parallelReplicas() == null;
  }

  private static boolean fitsLimits(Candidate side, Input left) {
    Limits limits = side.tools().limits();
    double keys = side.tools().sizes().rows(left.relation());
    double read = 2 * keys + side.tools().sizes().rows(side.input().relation());
    return limits.allow(Limits.Of.SET, keys)
        && limits.allow(Limits.Of.TRANSFER, keys)
        && limits.allow(Limits.Of.READ, read)
        && limits.allow(Limits.Of.LEAF_READ, read);
  }
}
