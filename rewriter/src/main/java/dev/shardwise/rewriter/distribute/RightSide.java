package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Proof;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an IN and a JOIN on the shards have in common: what the shards see, and the findings. */
final class RightSide {
  private final Planning planning;
  private final Shards shards;
  private final Site site;
  private final Relation right;
  private final boolean global;
  private final Shards.Sight sight;

  RightSide(Planning planning, Shards shards, Site site, Relation right, boolean global) {
    this.planning = planning;
    this.shards = shards;
    this.site = site;
    this.right = right;
    this.global = global;
    this.sight = shards.sight(right);
  }

  Site site() {
    return site;
  }

  Shards.Sight sight() {
    return sight;
  }

  Node once() {
    return planning.subplans().once(right, site);
  }

  Node unplanned() {
    return planning.subplans().unplanned(right);
  }

  /** Whether no plan can be shown to be right, for want of facts. GLOBAL says which rows count. */
  boolean isUnseen() {
    return sight.unseen() != null && sight.partial() == null && !global;
  }

  boolean isRecursion() {
    return right.reach().has(Fact.RECURSION);
  }

  /** A comment or a table filter that keeps it off the shards, or null. */
  @Nullable Obstacle forbidden(boolean nested) {
    if (planning.context().hint() == Hint.GATHER && sight.needsInitiator() && !nested) {
      return new Obstacle(site, sight.rule(), Phrase.COMMENT_ASKS.of());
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
    return priced(Doubts.unseen(site, Objects.requireNonNull(sight.unseen())), unplanned());
  }

  /** Every shard reads all of the right side for itself. */
  List<Finding> whole() {
    return priced(Finding.keep(site, Phrase.EVERY_SHARD_READS_IT.of(right.label())), unplanned());
  }

  List<Finding> wholeWithoutGlobal() {
    Finding finding =
        isRecursion()
            ? Finding.edit(
                site, Strategy.KEEP, Rule.UNSAFE_GLOBAL_JOIN, Phrase.RECURSION_WITHOUT_GLOBAL.of())
            : Finding.edit(
                site,
                Strategy.KEEP,
                Rule.SERVER_HAZARD,
                Phrase.GLOBAL_MISHANDLED.of(right.label()));
    return priced(finding, unplanned());
  }

  /** {@code dropsGlobal} is an edit too. */
  List<Finding> colocated(Node local, Proof proof, Rule rule, boolean dropsGlobal) {
    return priced(
        replacesTables(local) || dropsGlobal
            ? Finding.edit(site, Strategy.COLOCATE, rule, Phrase.COLOCATED.of(proof.reason()))
            : Finding.keep(site, Phrase.COLOCATED_AS_WRITTEN.of(proof.reason())),
        local);
  }

  /** Whether a local table takes the place of the first table of any of its SELECTs. */
  static boolean replacesTables(Node local) {
    if (local instanceof QueryPlan plan) {
      return plan.summary().edits()
          && plan.branches().stream()
              .anyMatch(branch -> branch.first() != null && replacesTables(branch.first().rows()));
    }
    return (local instanceof Node.Scan scan && scan.local() != null)
        || (local instanceof Node.ViewScan view && view.opened());
  }

  /**
   * The author wrote a local table, and we cannot show that this is right.
   *
   * @param evidence that it is wrong, or null
   */
  List<Finding> notColocated(
      Relation partial, Reason because, Node rows, boolean canRun, @Nullable Reason evidence) {
    Reason reason = Phrase.MATCH_MAY_BE_ELSEWHERE.of(partial.label(), because);
    Finding finding = Doubts.partial(site, shards, partial, reason, evidence);
    return priced(canRun ? finding : finding.by(Rule.NO_SAFE_PLAN), rows);
  }

  List<Finding> broadcast(Reason notColocated, Node rows) {
    Reason reason =
        sight.fansOut()
            ? Phrase.BROADCAST.of(right.label(), notColocated)
            : Phrase.SENT_FOR_LACK.of(
                right.label(), Objects.requireNonNullElse(sight.absent(), notColocated));
    return priced(Finding.edit(site, Strategy.BROADCAST, sight.rule(), reason), rows);
  }

  /** The author wrote GLOBAL, and it may stay. */
  List<Finding> alreadyGlobal(Node rows) {
    Relation partial = sight.partial();
    return priced(
        partial == null
            ? Finding.keep(site, Phrase.GLOBAL_AS_WRITTEN.of())
            : Doubts.partial(
                site,
                shards,
                partial,
                Phrase.GLOBAL_SENDS_OWN_ROWS.of(partial.label()),
                new LostMatches(shards).whenOneNodeReads(partial)),
        rows);
  }

  /** Only for a right side so plain that a trial costs nothing, and starts no placement check. */
  boolean mayAdviseColocation() {
    return !right.reach().has(Fact.NESTS)
        && (right.query() == null
            || right.query().branches().stream().allMatch(branch -> branch.inputs().size() == 1))
        && sight.fansOut()
        && planning.context().allows(Rule.GLOBAL_COULD_COLOCATE);
  }

  /** Whether the author's GLOBAL gives way to a colocation that the statement makes sure of. */
  boolean mayDropGlobal(BoundSelect select) {
    Context context = planning.context();
    return context.catalog().provesPlacement()
        && context.allows(Rule.GLOBAL_COULD_COLOCATE)
        && context.statement().kind() == Statement.Kind.QUERY
        && select.text().own()
        && sight.fansOut()
        && right.reach().onOwnNode().isEmpty();
  }

  /** Whether nothing in a colocated right side is taken on trust, or is in doubt. */
  static boolean isProven(@Nullable Proof proof, Node local) {
    return proof != null && proof.checked() && local.summary().safe();
  }

  Finding couldColocate(Proof proof) {
    return Finding.note(site, Rule.GLOBAL_COULD_COLOCATE, Phrase.COULD_COLOCATE.of(proof.reason()))
        .priced(new Finding.Price(Prices.times(2), Prices.times(1), shards.count()));
  }

  private List<Finding> priced(Finding finding, Node rows) {
    int count = shards.count();
    List<Finding> all = new ArrayList<>(2);
    all.add(finding.priced(planning.prices().onShards(right, global, rows, count)));
    if (finding.strategy() != Strategy.COLOCATE) {
      all.addAll(planning.limits().repeatedReads(site, right, count));
    }
    return all;
  }
}
