package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that a piece of a statement is sent to, and what they can see of a relation. */
public record Shards(Context context, Set<Relation.Sharded> tables) {
  /**
   * What each shard gets when it reads a relation as it is written.
   *
   * @param unknown a table of which nothing is known
   * @param partial a table of which each shard has only its own part
   * @param unseen a table that the shards may lack, or have only a part of
   * @param absent why the shards cannot read it for themselves, or null if they can
   * @param fansOut whether each would ask all the others
   * @param behindView whether views hide that from the server, which then does not refuse it
   */
  public record Sight(
      Relation.@Nullable Unknown unknown,
      @Nullable Relation partial,
      @Nullable Relation unseen,
      @Nullable Reason absent,
      boolean fansOut,
      boolean behindView) {

    /** Whether the initiator has to supply it. */
    boolean needsInitiator() {
      return fansOut || absent != null;
    }

    /** Whether every shard is known to have all of it. */
    boolean isEverywhere() {
      return !needsInitiator() && partial == null && unseen == null;
    }

    /** The table that keeps the initiator's own read from standing for the whole, or null. */
    public @Nullable Relation doubtful() {
      return partial != null ? partial : unknown != null ? unknown : unseen;
    }

    /** What is wrong with leaving it so. */
    Rule rule() {
      return !fansOut
          ? Rule.INITIATOR_ONLY_TABLE
          : behindView ? Rule.HIDDEN_FAN_OUT : Rule.DOUBLE_DISTRIBUTED;
    }
  }

  /** Those of all the sharded tables in these relations. */
  public static Shards of(Context context, Stream<Relation> relations) {
    Set<Relation.Sharded> tables = new LinkedHashSet<>(2);
    relations.forEach(relation -> tables.addAll(relation.reach().sharded()));
    return new Shards(context, tables);
  }

  /** How many there are, or 0 if that is not known. */
  public int count() {
    return ownLayout().map(layout -> layout.shards().size()).orElse(0);
  }

  /** Whether one node is known to hold all the rows. A lone shard may only pass the query on. */
  public boolean areOneNode() {
    return count() == 1 && presences().haveOneLevel();
  }

  Presences presences() {
    return new Presences(context, tables);
  }

  public Lookups lookups() {
    return new Lookups(presences());
  }

  public Sight sight(Relation relation) {
    Reach reach = relation.reach();
    boolean fansOut = fansOut(reach);
    Relation partial = null;
    Relation unseen = null;
    Reason absent =
        reach.has(Fact.VARIES)
            ? Phrase.ROWS_VARY.of()
            : reach.has(Fact.VIEW_ARGUMENTS)
                ? Phrase.ARGUMENTS_NOT_SENT.of()
                : lookups().needOfInitiator(reach.lookups());
    for (Relation read : reach.onOwnNode()) {
      if (read instanceof Relation.View && fansOut) {
        // The initiator has to read it in any case.
        continue;
      }
      Presence presence = presences().of(read);
      if (presence == Presence.DIFFERENT_ROWS) {
        partial = read;
      } else if (presence == Presence.SOME_NODES) {
        absent = Phrase.NOT_ON_EVERY_SHARD.of(read.label());
      } else if (presence == Presence.UNKNOWN && read instanceof Relation.Plain) {
        unseen = read;
      }
    }
    return new Sight(
        reach.unknown().isEmpty() ? null : reach.unknown().iterator().next(),
        partial,
        unseen,
        absent,
        fansOut,
        !reach.has(Fact.NAMES_SHARDED_TABLE));
  }

  /**
   * With one shard on both sides, the query simply moves to that node, if it needs nothing else.
   * That node misapplies PREWHERE and QUALIFY to a Distributed table, as any initiator does.
   */
  private boolean fansOut(Reach reach) {
    return reach.readsShards()
        && (tables.size() != 1
            || !areOneNode()
            || !context.server().movesWholeToSingleShard()
            || context.hasPrewhereOrQualify()
            || reach.has(Fact.READS_ON_SHARDS)
            || !reach.sharded().stream().allMatch(one -> layout(one.cluster()).equals(ownLayout()))
            || lookups()
                    .needOfInitiator(
                        context.selects().stream().flatMap(one -> one.lookups().stream()).toList())
                != null);
  }

  /** Whether the catalog has a way to ask the nodes. It has none for remote() and the like. */
  boolean canBeAsked() {
    return tables.stream().allMatch(table -> table.distributed() != null);
  }

  private Optional<Cluster> ownLayout() {
    return tables.isEmpty() ? Optional.empty() : layout(tables.iterator().next().cluster());
  }

  private Optional<Cluster> layout(@Nullable String cluster) {
    return cluster == null ? Optional.empty() : context.catalog().cluster(cluster);
  }
}
