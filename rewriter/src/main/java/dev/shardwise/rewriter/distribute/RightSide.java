package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.layout.Doubts;
import dev.shardwise.rewriter.layout.LostMatches;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Summary;
import dev.shardwise.rewriter.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an IN and a JOIN on the shards have in common: what the shards see, and the findings. */
final class RightSide {
  private final Planning planning;
  private final Shards shards;
  private final Site site;
  private final Rel.Source right;
  private final boolean global;
  private final Shards.Visibility visibility;

  RightSide(Planning planning, Shards shards, Site site, Rel.Source right, boolean global) {
    this.planning = planning;
    this.shards = shards;
    this.site = site;
    this.right = right;
    this.global = global;
    Shards.Visibility seen = shards.visibility(right);
    this.visibility =
        seen.isEverywhere() && needsOwnPlan(planning, right) ? seen.fanningOut() : seen;
  }

  /** A lone shard is the initiator of the Distributed tables that it reads, with all its faults. */
  private static boolean needsOwnPlan(Planning planning, Rel.Source right) {
    if (!right.reads().readsShards()) {
      return false;
    }
    Summary own = Summary.of(Rel.sourceOf(planning.once(right)));
    return own.edits() || !own.safe();
  }

  Site site() {
    return site;
  }

  Shards.Visibility visibility() {
    return visibility;
  }

  static Rel broadcastOf(Rel rows) {
    return new Rel.Exchange(Rel.Exchange.Movement.BROADCAST, rows);
  }

  /** Whether no plan can be shown to be right, for want of facts. GLOBAL says which rows count. */
  boolean isUnseen() {
    return (visibility.unseen() != null || isBucket()) && visibility.partial() == null && !global;
  }

  /** The author's own shuffle. Under GLOBAL, every shard would get the initiator's bucket. */
  private boolean isBucket() {
    return right.reads().has(Fact.SHARD_NUMBER) && right.reads().readsShards();
  }

  boolean isRecursion() {
    return right.reads().has(Fact.RECURSION);
  }

  /** A comment or a table filter that keeps it off the shards, or null. */
  @Nullable Obstacle forbidden(boolean nested) {
    if (planning.context().hint() == Hint.GATHER && visibility.needsInitiator() && !nested) {
      return new Obstacle(site, visibility.rule(), Phrase.COMMENT_ASKS.of());
    }
    return planning.server().filtersByBareName()
        ? new Obstacle(site, Rule.UNSAFE_SETTING, Phrase.FILTER_BY_BARE_NAME.of(), true)
        : null;
  }

  /** What keeps the initiator from sending it, whatever the IN or JOIN; or null. */
  @Nullable Obstacle againstBroadcast(Rule rule, boolean nested) {
    if (nested && !planning.server().allowsNestedGlobal()) {
      return new Obstacle(site, rule, Phrase.NO_NESTED_GLOBAL.of());
    }
    Reason limit = planning.limits().againstSending(right);
    if (limit != null) {
      return new Obstacle(site, Rule.UNSAFE_SETTING, limit);
    }
    return isRecursion() ? new Obstacle(site, rule, Phrase.GLOBAL_FREEZES_RECURSION.of()) : null;
  }

  List<Finding> unseen() {
    return isBucket()
        ? List.of(Finding.doubt(site, visibility.rule(), Phrase.OWN_BUCKET.of()))
        : priced(Doubts.unseen(site, Objects.requireNonNull(visibility.unseen())), right);
  }

  /** Every shard reads all of the right side for itself. */
  List<Finding> whole() {
    return priced(Finding.keep(site, Phrase.EVERY_SHARD_READS_IT.of(right.label())), right);
  }

  List<Finding> wholeWithoutGlobal() {
    return priced(
        isRecursion()
            ? Finding.edit(
                site, Strategy.KEEP, Rule.UNSAFE_GLOBAL_JOIN, Phrase.RECURSION_WITHOUT_GLOBAL.of())
            : Finding.edit(
                site,
                Strategy.KEEP,
                Rule.SERVER_HAZARD,
                Phrase.GLOBAL_MISHANDLED.of(right.label())),
        right);
  }

  /**
   * {@code dropsGlobal} is an edit too. {@code shuffledLeft} are the tables that were shuffled to
   * give the left rows.
   */
  Choice colocated(
      List<Rel.Scan> shuffledLeft,
      Rel local,
      Colocation colocation,
      Rule rule,
      boolean dropsGlobal) {
    List<Rel.Scan> shuffled = Lists.concat(shuffledLeft, Block.shuffledIn(Rel.sourceOf(local)));
    if (!shuffled.isEmpty()) {
      Finding.Price price =
          planning.fanOuts().onShards(right, global, Rel.sourceOf(local), shards.count());
      Finding finding =
          Finding.edit(site, Strategy.SHUFFLE, rule, Phrase.SHUFFLED.of(colocation.left()));
      return new Choice(
          false,
          Set.of(),
          colocation,
          List.of(
              finding.priced(
                  new Finding.Price(
                      price.before(),
                      price.after().plus(FanOuts.pulling(shuffled)),
                      price.shards()))));
    }
    return new Choice(
        false,
        Set.of(),
        colocation,
        priced(
            replacesTables(Rel.sourceOf(local)) || dropsGlobal
                ? Finding.edit(
                    site, Strategy.COLOCATE, rule, Phrase.COLOCATED.of(colocation.reason()))
                : Finding.keep(site, Phrase.COLOCATED_AS_WRITTEN.of(colocation.reason())),
            local));
  }

  /** Whether a local table takes the place of the first table of any of its SELECTs. */
  static boolean replacesTables(Rel.Source local) {
    if (!(local instanceof Rel.Derived derived)) {
      return ((Rel.Scan) local).local() != null;
    }
    return derived.isView()
        ? !derived.isClosedView()
        : derived.subplan().summary().edits()
            && derived.subplan().blocks().stream()
                .anyMatch(block -> !block.tables().isEmpty() && replacesTables(block.source(0)));
  }

  /**
   * The author wrote a local table, and we cannot show that this is right.
   *
   * @param evidence that it is wrong, or null
   */
  List<Finding> notColocated(
      Relation partial, Reason because, Rel rows, boolean canRun, @Nullable Reason evidence) {
    Finding finding =
        Doubts.partial(
            site,
            shards,
            partial,
            Phrase.MATCH_MAY_BE_ELSEWHERE.of(partial.label(), because),
            evidence);
    return priced(canRun ? finding : finding.by(Rule.NO_SAFE_PLAN), rows);
  }

  List<Finding> broadcast(Reason notColocated, Rel rows) {
    Reason reason =
        visibility.fansOut()
            ? Phrase.BROADCAST.of(right.label(), notColocated)
            : Phrase.SENT_FOR_LACK.of(
                right.label(), Objects.requireNonNullElse(visibility.absent(), notColocated));
    return priced(Finding.edit(site, Strategy.BROADCAST, visibility.rule(), reason), rows);
  }

  /**
   * The author wrote GLOBAL, and it may stay.
   *
   * @param colocation what is known to allow that instead
   */
  Choice alreadyGlobal(Rel rows, Supplier<Optional<Colocation>> colocation) {
    Relation partial = visibility.partial();
    List<Finding> findings =
        priced(
            partial == null
                ? Finding.keep(site, Phrase.GLOBAL_AS_WRITTEN.of())
                : Doubts.partial(
                    site,
                    shards,
                    partial,
                    Phrase.GLOBAL_SENDS_OWN_ROWS.of(partial.label()),
                    new LostMatches(shards).whenOneNodeReads(partial)),
            rows);
    if (mayAdviseColocation()) {
      colocation
          .get()
          .ifPresent(
              known ->
                  findings.add(
                      Finding.note(
                              site,
                              Rule.GLOBAL_COULD_COLOCATE,
                              Phrase.COULD_COLOCATE.of(known.reason()))
                          .priced(
                              new Finding.Price(
                                  FanOuts.times(2), FanOuts.times(1), shards.count()))));
    }
    return Choice.of(true, findings);
  }

  /** Only for a right side so plain that a trial costs nothing, and starts no placement check. */
  private boolean mayAdviseColocation() {
    return !right.reads().has(Fact.NESTS)
        && !(right instanceof Rel.Derived derived
            && derived.subplan().blocks().stream().anyMatch(block -> block.tables().size() != 1))
        && visibility.fansOut()
        && planning.context().allows(Rule.GLOBAL_COULD_COLOCATE);
  }

  /** Whether the author's GLOBAL gives way to a colocation that the statement makes sure of. */
  boolean mayDropGlobal(Block block) {
    Context context = planning.context();
    return context.catalog().provesPlacement()
        && context.allows(Rule.GLOBAL_COULD_COLOCATE)
        && context.statement().kind() == Statement.Kind.QUERY
        && block.isOwnText()
        && visibility.fansOut()
        && right.reads().onOwnNode().isEmpty();
  }

  /** Whether nothing in a colocated right side is taken on trust, or is in doubt. */
  static boolean isProven(Choice choice, Rel local) {
    return choice.colocation() != null
        && choice.colocation().checked()
        && Summary.of(Rel.sourceOf(local)).safe();
  }

  private List<Finding> priced(Finding finding, Rel rows) {
    int count = shards.count();
    List<Finding> all = new ArrayList<>(2);
    all.add(finding.priced(planning.fanOuts().onShards(right, global, Rel.sourceOf(rows), count)));
    if (finding.strategy() != Strategy.COLOCATE) {
      all.addAll(planning.limits().repeatedReads(site, right, count));
    }
    return all;
  }
}
