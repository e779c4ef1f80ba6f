package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import dev.shardwise.rewriter.rel.Rel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
  public record Visibility(
      Relation.@Nullable Unknown unknown,
      @Nullable Relation partial,
      @Nullable Relation unseen,
      @Nullable Reason absent,
      boolean fansOut,
      boolean behindView) {

    /** Whether the initiator has to supply it. */
    public boolean needsInitiator() {
      return fansOut || absent != null;
    }

    /** Whether every shard is known to have all of it. */
    public boolean isEverywhere() {
      return !needsInitiator() && partial == null && unseen == null;
    }

    public Visibility fanningOut() {
      return new Visibility(unknown, partial, unseen, absent, true, behindView);
    }

    /** The table that keeps the initiator's own read from standing for the whole, or null. */
    public @Nullable Relation doubtful() {
      return partial != null ? partial : unknown != null ? unknown : unseen;
    }

    /** What is wrong with leaving it so. */
    public Rule rule() {
      return !fansOut
          ? Rule.INITIATOR_ONLY_TABLE
          : behindView ? Rule.HIDDEN_FAN_OUT : Rule.DOUBLE_DISTRIBUTED;
    }
  }

  /** Those of all the sharded tables that these read. */
  public static Shards of(Context context, List<Rel.Source> sources) {
    Set<Relation.Sharded> tables = new LinkedHashSet<>(2);
    sources.forEach(source -> tables.addAll(source.reads().sharded()));
    return new Shards(context, tables);
  }

  public static Shards of(Context context, Rel.Source source) {
    return new Shards(context, source.reads().sharded());
  }

  /** How many there are, or 0 if that is not known. */
  public int count() {
    return ownLayout().map(layout -> layout.shards().size()).orElse(0);
  }

  /** Whether one node is known to hold all the rows. A lone shard may only pass the query on. */
  public boolean areOneNode() {
    return count() == 1 && presences().haveOneLevel();
  }

  public boolean areThoseOf(String cluster) {
    return layout(cluster).isPresent()
        && tables.stream().allMatch(one -> layout(one.cluster()).equals(layout(cluster)));
  }

  public Presences presences() {
    return new Presences(context, tables);
  }

  public Lookups lookups() {
    return new Lookups(presences());
  }

  public Visibility visibility(Rel.Source source) {
    ReadSet reads = source.reads();
    boolean fansOut = fansOut(reads);
    Relation partial = null;
    Relation unseen = null;
    Reason absent =
        reads.has(Fact.VARIES)
            ? Phrase.ROWS_VARY.of()
            : reads.has(Fact.VIEW_ARGUMENTS)
                ? Phrase.ARGUMENTS_NOT_SENT.of()
                : lookups().needOfInitiator(reads.lookups());
    for (Relation read : reads.onOwnNode()) {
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
    return new Visibility(
        reads.unknown().isEmpty() ? null : reads.unknown().iterator().next(),
        partial,
        unseen,
        absent,
        fansOut,
        !reads.has(Fact.NAMES_SHARDED_TABLE));
  }

  /**
   * With one shard on both sides, the query simply moves to that node, if it needs nothing else.
   * That node misapplies PREWHERE and QUALIFY to a Distributed table, as any initiator does.
   */
  private boolean fansOut(ReadSet reads) {
    return reads.readsShards()
        && (tables.size() != 1
            || !areOneNode()
            || !context.server().movesWholeToSingleShard()
            || context.hasPrewhereOrQualify()
            || reads.has(Fact.READS_ON_SHARDS)
            || !reads.sharded().stream().allMatch(one -> layout(one.cluster()).equals(ownLayout()))
            || lookups().needOfInitiator(context.bound().lookups()) != null);
  }

  /** Whether the catalog has a way to ask the nodes. It has none for remote() and the like. */
  public boolean canBeAsked() {
    return tables.stream().allMatch(table -> table.distributed() != null);
  }

  private Optional<Cluster> ownLayout() {
    return tables.isEmpty() ? Optional.empty() : layout(tables.iterator().next().cluster());
  }

  private Optional<Cluster> layout(@Nullable String cluster) {
    return cluster == null ? Optional.empty() : context.catalog().cluster(cluster);
  }
}
