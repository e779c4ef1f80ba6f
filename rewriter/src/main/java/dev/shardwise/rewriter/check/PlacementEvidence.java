package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.IdentityTests;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.distribute.Colocation;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.Envelopes;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.distribute.Sizes;
import dev.shardwise.rewriter.distribute.Verdict;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Evidence;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Plans;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a plan makes sure of the placements that it assumes: by guards in its text, or else
 * by a check just before it is sent. A table for which neither will do must be planned again,
 * without colocation.
 */
public final class PlacementEvidence {

  private final Context context;
  private final Colocation colocation;
  private final QueryPlan root;
  private final Sizes sizes;
  private final List<Colocations> selects = new ArrayList<>(1);
  private final Map<TableName, Reason> refused = new LinkedHashMap<>();

  private PlacementEvidence(Context context, Colocation colocation, QueryPlan root) {
    this.context = context;
    this.colocation = colocation;
    this.root = root;
    this.sizes = new Sizes(context);
  }

  /**
   * The evidence, or the tables that cannot have any, and why.
   *
   * @param mayGuard false when the text has no room for guards
   */
  public static Verdict<Evidence, Map<TableName, Reason>> of(
      Context context, Colocation colocation, QueryPlan root, boolean mayGuard) {
    if (!context.catalog().provesPlacement()) {
      return Verdict.yes(Evidence.NONE);
    }
    PlacementEvidence choice = new PlacementEvidence(context, colocation, root);
    Evidence evidence = choice.choose(mayGuard);
    return choice.refused.isEmpty() ? Verdict.yes(evidence) : Verdict.no(choice.refused);
  }

  private Evidence choose(boolean mayGuard) {
    findColocations();
    Set<Sharding> claims = new LinkedHashSet<>(colocation.assumedElsewhere());
    selects.forEach(select -> claims.addAll(untrusted(select.assumed(true))));
    if (claims.isEmpty() || !refused.isEmpty()) {
      return Evidence.NONE;
    }
    Evidence guarded = mayGuard && guardsWork() && awaitsEveryGuard() ? guarded() : null;
    preferCheaperBroadcasts();
    if (guarded == null && selects.stream().anyMatch(select -> !select.views().isEmpty())) {
      selects.forEach(this::closeViews);
      return Evidence.NONE;
    }
    return guarded != null ? guarded : checkedFirst(claims);
  }

  private void findColocations() {
    for (QueryPlan plan : Plans.queries(root)) {
      if (plan.runner() == QueryPlan.Runner.INITIATOR) {
        plan.branches().stream().filter(Pipeline::onShards).map(Colocations::of).forEach(this::add);
      }
    }
  }

  private void add(Colocations select) {
    // No guard mends the author's own local join, so it is right only if the whole table is.
    untrusted(select.assumed(false)).forEach(this::refuseUnlessWhole);
    if (!untrusted(select.assumed(true)).isEmpty()) {
      selects.add(select);
    } else {
      closeViews(select);
    }
  }

  /** Only a guard can tell that a view is still what was written in its place. */
  private void closeViews(Colocations select) {
    select
        .views()
        .forEach(
            view ->
                refused.putIfAbsent(view.table().name(), Phrase.VIEW_NOT_PROVEN.of(view.label())));
  }

  /** A write has no second try, and some shards would have stored their rows by then. */
  private boolean guardsWork() {
    return !context.writes()
        && colocation.assumedElsewhere().isEmpty()
        && context.server().runsGuards()
        && selects.stream().allMatch(select -> everyShardRunsGuard(select) && onOneCluster(select))
        && selects.stream().allMatch(select -> takesGuard(select.host(context.server()).select()));
  }

  /** Whether the server would give the same rows with a guard in its WHERE. */
  private boolean takesGuard(BoundSelect host) {
    Server server = context.server();
    return !(host.filters().isEmpty() && Envelopes.anyWhereDropsPaddedRows(server, host))
        && !(server.resolvesSubqueriesOfOnInJoin() && mayStandInOn(host));
  }

  private boolean mayStandInOn(BoundSelect host) {
    return !host.isOutermost()
        && context.selects().stream()
            .filter(other -> !other.equals(host))
            .flatMap(other -> other.memberships().stream())
            .anyMatch(in -> in.isIn(Place.ON));
  }

  /** A guard runs on the shards of the first table, and would miss one added to another cluster. */
  private static boolean onOneCluster(Colocations select) {
    return select.assumed(true).stream().map(claim -> claim.engine().cluster()).distinct().count()
        == 1;
  }

  /** A shard on which {@code shardNum() = 2} is false drops the rest of WHERE. */
  private boolean everyShardRunsGuard(Colocations select) {
    return (context.server().runsEveryJoinOnShards() || select.sent().joins().size() < 2)
        && select.pipelines().stream()
            .map(Pipeline::select)
            .noneMatch(
                one -> one.calls(Scalar.Nature.UNKNOWN) || one.mentioned().contains("_shard_num"));
  }

  private @Nullable Evidence guarded() {
    IdentityHashMap<Pipeline, Evidence.Guard> guards = new IdentityHashMap<>();
    for (Colocations select : selects) {
      Evidence.Guard guard = guard(select);
      if (guard == null) {
        return null;
      }
      guards.put(select.host(context.server()), guard);
    }
    return new Evidence(guards, Set.of());
  }

  private boolean awaitsEveryGuard() {
    FirstRow firstRow = new FirstRow(context, root);
    return selects.stream().allMatch(select -> firstRow.awaitsEveryShardOf(select.sent()));
  }

  private Evidence.@Nullable Guard guard(Colocations select) {
    List<Sharding> claims = untrusted(select.assumed(true));
    List<Evidence.Read> reads = new ArrayList<>();
    for (Sharding claim : claims) {
      PlacementProof proof = proof(claim);
      if (proof.unchecked().isEmpty()
          || context.withWouldHideNameIn(proof.test() + " " + proof.unchecked())) {
        return null;
      }
      List<Evidence.Filters> filters =
          proof.isWhole() ? List.of() : select.filters(context, claim, proof.partitionColumns());
      filters.forEach(partitions -> reads.add(new Evidence.Read(claim, proof, partitions)));
      if (filters.isEmpty()) {
        refuseUnlessWhole(claim);
        reads.add(new Evidence.Read(claim, proof, null));
      }
    }
    IdentityTests identities =
        context.catalog().identityTests(claims.stream().map(Sharding::table).toList());
    for (Relation.View view : select.views()) {
      String test = context.catalog().viewTest(view.table()).orElse(null);
      if (test == null) {
        return null;
      }
      identities =
          new IdentityTests(identities.onInitiator() + " + " + test, identities.onShards());
    }
    return context.withWouldHideNameIn(identities.onInitiator())
            || identities.onShards().stream().anyMatch(context::withWouldHideNameIn)
        ? null
        : new Evidence.Guard(reads, identities);
  }

  private Evidence checkedFirst(Set<Sharding> claims) {
    for (Sharding claim : claims) {
      refuseUnlessWhole(claim);
      if (!mayBeCheckedFirst(claim)) {
        refused.putIfAbsent(name(claim), Phrase.REPLICAS_NOT_CHECKED.of(name(claim)));
      }
    }
    return Evidence.checkingFirst(
        claims.stream().map(PlacementEvidence::name).collect(Collectors.toSet()));
  }

  private boolean mayBeCheckedFirst(Sharding claim) {
    return proof(claim).isWhole() && proof(claim).checksEveryReplica();
  }

  /** A proof reads the rows that have arrived since the last check. */
  private void preferCheaperBroadcasts() {
    long small = context.options().smallTableRows();
    for (Colocations select : selects) {
      for (Colocations.Step step : select.steps()) {
        List<Sharding> claims = untrusted(step.proof().assumes());
        if (!step.ours() || !step.mayBroadcast() || !claims.contains(step.proof().right())) {
          continue;
        }
        long arrivals = claims.stream().mapToLong(claim -> proof(claim).arrivals()).sum();
        if (arrivals > small && arrivals > rowsSent(step)) {
          refused.putIfAbsent(name(step.proof().right()), Phrase.PROOF_COSTS_MORE.of());
        }
      }
    }
  }

  private double rowsSent(Colocations.Step step) {
    return sizes.rows(step.right())
        * Math.max(1, Shards.of(context, Stream.of(step.right())).count());
  }

  private void refuseUnlessWhole(Sharding claim) {
    Reason problem = Colocation.problem(claim.table(), proof(claim).placement());
    if (problem != null) {
      refused.putIfAbsent(name(claim), problem);
    }
  }

  private List<Sharding> untrusted(List<Sharding> claims) {
    return claims.stream().filter(claim -> !colocation.isTrusted(claim)).toList();
  }

  private PlacementProof proof(Sharding claim) {
    return context.catalog().proof(claim.table());
  }

  private static TableName name(Sharding claim) {
    return claim.table().name();
  }
}
