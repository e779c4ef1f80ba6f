package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Everything that an operator reads, through all its subqueries and views. */
public final class ReadSet {
  /** What any SELECT in it may do. */
  public enum Fact {
    /** It asks for the number of the shard that runs it, as the bucket of a shuffle does. */
    SHARD_NUMBER,
    /** It reads the recursive CTE that it is part of. */
    RECURSION,
    /** Two nodes with the same tables could get different rows from it. */
    VARIES,
    ARRAY_JOIN,
    /** It may group or sort by a literal. */
    LITERAL_KEY,
    /** A sharded table stands in its own text, and not only in views. */
    NAMES_SHARDED_TABLE,
    /** It has its shards read a table that is not sharded. */
    READS_ON_SHARDS,
    READS_CTE,
    /** It calls a view that has parameters. */
    VIEW_ARGUMENTS,
    /** A SELECT in it has a subquery of its own. */
    NESTS,
    JOIN_CHANGES_ALIAS_COLUMN,
    /** It may join on a LowCardinality column. */
    JOINS_ON_DICTIONARY,
    /** After that, DISTINCT, LIMIT BY, INTERSECT or EXCEPT leaves rows out. */
    SIFTS_DICTIONARY
  }

  private static final int MANY = 2;

  private Set<Relation.Sharded> sharded = Set.of();
  private Set<Relation> onOwnNode = Set.of();
  private Set<Relation.Unknown> unknown = Set.of();
  private Set<BoundSelect> correlations = Set.of();
  private Set<LookupCall> lookups = Set.of();
  private final Set<Fact> facts = EnumSet.noneOf(Fact.class);
  private int filteredReads;
  private int reachedReads;
  private int firstCte = Integer.MAX_VALUE;

  private ReadSet() {}

  static ReadSet of(Rel.Scan scan) {
    ReadSet reads = new ReadSet();
    Relation relation = scan.relation();
    if (relation instanceof Relation.Sharded table) {
      reads.sharded = Set.of(table);
      reads.facts.add(Fact.NAMES_SHARDED_TABLE);
      // A Merge table may stand for several Distributed ones.
      reads.filteredReads = table.distributed() == null ? MANY : 1;
      reads.reachedReads = reads.filteredReads;
    } else if (relation instanceof Relation.Unknown table) {
      reads.unknown = Set.of(table);
    } else if (relation instanceof Relation.Recursion) {
      reads.facts.add(Fact.RECURSION);
    } else if (!(relation instanceof Relation.Anywhere)) {
      reads.onOwnNode = Set.of(relation);
    }
    return reads;
  }

  static ReadSet of(Rel.Derived derived) {
    ReadSet inside = derived.subplan().reads();
    if (derived.form() != Rel.Derived.Form.BY_NAME && !derived.isView()) {
      return inside;
    }
    ReadSet reads = new ReadSet();
    reads.add(inside, true);
    reads.filteredReads = inside.filteredReads;
    reads.reachedReads = inside.reachedReads;
    if (derived.relation() instanceof Relation.Cte cte) {
      reads.firstCte = Math.min(reads.firstCte, cte.definition().span().from());
      reads.facts.add(Fact.READS_CTE);
    } else if (derived.relation() instanceof Relation.View view) {
      reads.onOwnNode = plus(reads.onOwnNode, Set.of(view));
      reads.firstCte = Integer.MAX_VALUE;
      reads.facts.remove(Fact.NAMES_SHARDED_TABLE);
      reads.note(Fact.VIEW_ARGUMENTS, !view.arguments().isEmpty());

      // A view over sharded tables may be opened, which brings its SELECTs into the text.
      if (!reads.readsShards()) {
        reads.facts.remove(Fact.READS_CTE);
        reads.facts.remove(Fact.JOIN_CHANGES_ALIAS_COLUMN);
      }
    }
    return reads;
  }

  static ReadSet of(Subplan subplan) {
    BoundQuery query = subplan.query();
    ReadSet reads = new ReadSet();
    for (Block block : subplan.blocks()) {
      ReadSet part = block.logical().reads();
      reads.add(part, true);
      reads.filteredReads = Math.min(MANY, reads.filteredReads + part.filteredReads);
      reads.reachedReads = Math.min(MANY, reads.reachedReads + part.reachedReads);
    }
    reads.note(
        Fact.SIFTS_DICTIONARY,
        reads.has(Fact.JOINS_ON_DICTIONARY)
            && (subplan.comparesBranches()
                || Lists.any(
                    subplan.blocks(),
                    block -> block.has(Rel.Distinct.class) || !block.limitBy().isEmpty())));
    if (query != null && query.isRecursive()) {
      reads.facts.remove(Fact.RECURSION);
    }
    return reads;
  }

  static ReadSet of(Block block) {
    ReadSet reads = new ReadSet();
    BoundSelect select = block.origin();
    BoundSelect written = block.written();
    // A SELECT from a sharded table reads its other tables on the shards, whoever starts it.
    boolean sameNode = block.tables().isEmpty() || !block.source(0).isShardedTable();
    boolean limited = block.limits();
    for (Rel.Source source : block.sources()) {
      ReadSet part = source.reads();
      reads.add(part, sameNode);
      reads.filteredReads =
          Math.min(MANY, reads.filteredReads + (limited ? 0 : part.filteredReads));
      reads.reachedReads =
          Math.min(MANY, reads.reachedReads + (limited && sameNode ? 0 : part.reachedReads));
      reads.note(Fact.NESTS, source instanceof Rel.Derived);

      reads.note(
          Fact.VARIES,
          limited && !block.has(Rel.Sort.class) && source.relation() instanceof Relation.Plain);
    }
    boolean scalarsRunFirst = select == null || select.runsScalarsFirst();
    block
        .subqueries()
        .forEach(
            one ->
                reads.add(
                    one.source().reads(), sameNode && !(one.ref().isScalar() && scalarsRunFirst)));
    reads.lookups = sameNode ? plus(reads.lookups, block.lookups()) : reads.lookups;
    reads.correlations = plus(reads.correlations, block.correlations());
    if (select != null && reads.correlations.contains(select)) {
      reads.correlations.remove(select);
    }
    reads.note(Fact.NESTS, !block.subqueries().isEmpty());
    reads.note(Fact.JOIN_CHANGES_ALIAS_COLUMN, new JoinedAliases(block).anyDiffersAfterJoins());
    reads.note(Fact.ARRAY_JOIN, block.has(Rel.ArrayJoin.class));
    reads.note(
        Fact.JOINS_ON_DICTIONARY,
        !block.isOutermost() && block.joinKeys().mayBeOfType(DataType::isLowCardinality));
    reads.note(
        Fact.LITERAL_KEY, written != null && !block.isOutermost() && written.keys().haveLiteral());
    reads.note(Fact.VARIES, block.calls(Nature.RANDOM));
    reads.note(
        Fact.SHARD_NUMBER, block.tables().isEmpty() && block.computes(part -> part.is("shardnum")));
    return reads;
  }

  private void note(Fact fact, boolean holds) {
    if (holds) {
      facts.add(fact);
    }
  }

  private void add(ReadSet part, boolean sameNode) {
    sharded = plus(sharded, part.sharded);
    unknown = plus(unknown, part.unknown);
    correlations = plus(correlations, part.correlations);
    facts.addAll(part.facts);
    firstCte = Math.min(firstCte, part.firstCte);
    note(Fact.READS_ON_SHARDS, !sameNode && !part.onOwnNode.isEmpty());
    onOwnNode = sameNode ? plus(onOwnNode, part.onOwnNode) : onOwnNode;
    lookups = sameNode ? plus(lookups, part.lookups) : lookups;
  }

  /** Most sets stay empty, and so are made only when needed. */
  private static <T> Set<T> plus(Set<T> own, Collection<? extends T> more) {
    Set<T> all = own.isEmpty() && !more.isEmpty() ? new LinkedHashSet<>() : own;
    if (!more.isEmpty()) {
      all.addAll(more);
    }
    return all;
  }

  public boolean has(Fact fact) {
    return facts.contains(fact);
  }

  public Set<Relation.Sharded> sharded() {
    return sharded;
  }

  public boolean readsShards() {
    return !sharded.isEmpty();
  }

  /** The tables and views that are read on whichever node runs the operator. */
  public Set<Relation> onOwnNode() {
    return onOwnNode;
  }

  /** The look-ups that are computed on whichever node runs the operator. */
  public Set<LookupCall> lookups() {
    return lookups;
  }

  public Set<Relation.Unknown> unknown() {
    return unknown;
  }

  /** Whether it reads a column of a SELECT around it. */
  public boolean isCorrelated() {
    return !correlations.isEmpty();
  }

  /** Whether it reads a CTE that is defined before that token. */
  public boolean readsCteBefore(int token) {
    return firstCte < token;
  }

  /** Into how many sharded reads the server can push a filter on it: 0, 1, or 2 for more. */
  public int filteredReads() {
    return filteredReads;
  }

  /**
   * The same, with the reads that get the filter and cannot use it. Where only one shard is asked,
   * that shard runs the LIMIT, so no step on the initiator stops the filter.
   */
  public int reachedReads() {
    return reachedReads;
  }
}
