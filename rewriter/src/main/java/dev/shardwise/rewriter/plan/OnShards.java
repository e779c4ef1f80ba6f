package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.scope.BoundQuery;
import dev.shardwise.rewriter.scope.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What an IN and a JOIN on the shards have in common: the choices, their prices and their words.
 */
final class OnShards {
  final Site site;
  final Relation right;
  final Shards.Sight sight;
  private final ShardRun run;
  private final Context context;
  private final boolean global;

  OnShards(ShardRun run, Site site, Relation right, boolean global) {
    this.run = run;
    this.context = run.context;
    this.site = site;
    this.right = right;
    this.global = global;
    this.sight = run.shards.sight(right);
  }

  /** Every shard reads all of the right side for itself. */
  Outcome whole() {
    run.noteOwnTables(right);
    return priced(whole(site, right), qualified(new Outcome()));
  }

  /** Whether no plan can be shown to be right, for want of facts. GLOBAL says which rows count. */
  boolean isUnseen() {
    return sight.unseen() != null && sight.partial() == null && !global;
  }

  Outcome unseen() {
    return priced(Doubts.unseen(site, Objects.requireNonNull(sight.unseen())), new Outcome());
  }

  Outcome wholeWithoutGlobal(List<Change> changes) {
    run.noteOwnTables(right);
    String reason =
        "The server mishandles GLOBAL here, and every shard can read all of "
            + right.label()
            + " for itself.";
    return priced(
        Choice.of(site, Strategy.KEEP, Rule.SERVER_HAZARD, reason, changes),
        qualified(new Outcome()));
  }

  static Choice whole(Site site, Relation right) {
    return Choice.keep(site, "Every shard can read all of " + right.label() + " for itself.");
  }

  Outcome colocated(LocalReading.Local<?> local, String proof, Rule rule, List<Change> more) {
    run.readsOwnTables = true;
    List<Change> changes = new ArrayList<>(local.changes());
    changes.addAll(more);
    boolean asWritten = changes.isEmpty();
    changes.addAll(asWritten ? List.of() : SentAsText.changes(context, right));
    Choice choice =
        asWritten
            ? Choice.keep(site, "It is colocated as written: " + proof + ".")
            : Choice.of(
                site,
                Strategy.COLOCATE,
                rule,
                "Each shard reads its own local table: " + proof + ".",
                changes);
    Outcome inside = new Outcome().add(local.inside());
    return priced(choice, asWritten ? qualified(inside) : inside);
  }

  /**
   * The author wrote a local table, and we cannot show that this is right. Any other plan would
   * read other rows than they asked for.
   */
  Outcome notColocated(Relation partial, String because, Outcome inside, boolean canRun) {
    String reason =
        "Each shard reads only its own rows of "
            + partial.label()
            + ", and a match may be on another shard, because "
            + because
            + ".";
    return priced(
        canRun
            ? Doubts.partial(site, partial, reason)
            : Choice.doubt(site, Rule.NO_SAFE_PLAN, reason + " Use the Distributed table."),
        canRun ? qualified(new Outcome().add(inside)) : inside);
  }

  Outcome broadcast(String notColocated, List<Change> changes, Outcome inside) {
    String reason =
        sight.fansOut()
            ? "The initiator reads "
                + right.label()
                + " once, and sends it to the shards. It is not colocated, because "
                + notColocated
                + "."
            : "The initiator sends "
                + right.label()
                + " to the shards, because "
                + (sight.absent().isEmpty() ? notColocated : sight.absent())
                + ".";
    List<Change> all = new ArrayList<>(changes);
    all.addAll(SentAsText.changes(context, right));
    return priced(Choice.of(site, Strategy.BROADCAST, sight.rule(), reason, all), inside);
  }

  /** The author wrote GLOBAL, and it may stay. */
  Outcome alreadyGlobal(Outcome inside) {
    Relation partial = sight.partial();
    return priced(
        partial == null
            ? Choice.keep(site, "It is GLOBAL as written, which is right here.")
            : Doubts.partial(
                site,
                partial,
                "GLOBAL sends only the initiator's own rows of " + partial.label() + "."),
        inside);
  }

  /** Only for a right side so plain that a trial costs nothing, and starts no placement check. */
  boolean mayAdviseColocation() {
    BoundQuery query = right.query();
    boolean plain =
        query == null
            || query.blocks().stream()
                .allMatch(
                    block ->
                        block.memberships().isEmpty()
                            && block.inputs().size() == 1
                            && block.inputs().get(0).relation().query() == null);
    return plain && sight.fansOut() && context.allows(Rule.GLOBAL_COULD_COLOCATE);
  }

  Choice couldColocate(String proof) {
    String reason =
        "Without GLOBAL, Shardwise would have each shard read its own local table: " + proof + ".";
    return Choice.note(site, Rule.GLOBAL_COULD_COLOCATE, reason)
        .priced(new Choice.Price(Costs.times(2), Costs.times(1), run.shards.count()));
  }

  Outcome recursionWithoutGlobal(List<Change> changes) {
    String reason =
        "With GLOBAL the shards see the first step of the recursive CTE for ever; without it they see each step.";
    return priced(
        Choice.of(site, Strategy.KEEP, Rule.UNSAFE_GLOBAL_JOIN, reason, changes), new Outcome());
  }

  private Outcome qualified(Outcome inside) {
    return inside.addAll(SentAsText.choices(context, site, right));
  }

  private Outcome priced(Choice choice, Outcome inside) {
    int shards = run.shards.count();
    return new Outcome()
        .add(choice.priced(context.costs.onShards(right, global, inside, shards)))
        .addAll(
            choice.strategy() == Strategy.COLOCATE
                ? List.of()
                : new Limits(context).repeatedReads(site, right, shards))
        .add(inside);
  }
}
