package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Everything that reading a relation touches, through all its subqueries and views. */
public final class Reach {
  /** What any SELECT in it may do. */
  public enum Fact {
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
    /** It may join on a LowCardinality column. */
    JOINS_ON_DICTIONARY,
    /** After that, DISTINCT, LIMIT BY, INTERSECT or EXCEPT leaves rows out. */
    SIFTS_DICTIONARY
  }

  static final Reach NOTHING = new Reach();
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

  private Reach() {}

  static Reach of(Relation relation) {
    BoundQuery query = relation.query();
    if (query != null && relation instanceof Relation.Subquery) {
      return query.reach();
    }
    Reach reach = new Reach();
    if (query != null) {
      reach.add(query.reach(), true);
      reach.filteredReads = query.reach().filteredReads;
      reach.reachedReads = query.reach().reachedReads;
    }
    if (relation instanceof Relation.Cte cte) {
      reach.firstCte = Math.min(reach.firstCte, cte.definition().span().from());
      reach.facts.add(Fact.READS_CTE);
    } else if (relation instanceof Relation.Sharded table) {
      reach.sharded = Set.of(table);
      reach.facts.add(Fact.NAMES_SHARDED_TABLE);
      // A Merge table may stand for several Distributed ones.
      reach.filteredReads = table.distributed() == null ? MANY : 1;
      reach.reachedReads = reach.filteredReads;
    } else if (relation instanceof Relation.Unknown table) {
      reach.unknown = Set.of(table);
    } else if (relation instanceof Relation.Recursion) {
      reach.facts.add(Fact.RECURSION);
    } else if (!(relation instanceof Relation.Anywhere)) {
      reach.onOwnNode = plus(reach.onOwnNode, Set.of(relation));
      reach.firstCte = Integer.MAX_VALUE;
      reach.facts.remove(Fact.NAMES_SHARDED_TABLE);
      reach.note(
          Fact.VIEW_ARGUMENTS,
          relation instanceof Relation.View view && !view.arguments().isEmpty());
      // A view over sharded tables may be opened, which brings its CTEs into the text.
      if (!reach.readsShards()) {
        reach.facts.remove(Fact.READS_CTE);
      }
    }
    return reach;
  }

  /**
   * That of a query whose SELECTs are bound.
   *
   * @param scalarsRunFirst whether the initiator runs every scalar subquery
   */
  static Reach of(BoundQuery query, boolean scalarsRunFirst) {
    Reach reach = new Reach();
    query.branches().forEach(select -> reach.add(select, scalarsRunFirst));
    reach.note(Fact.SIFTS_DICTIONARY, reach.has(Fact.JOINS_ON_DICTIONARY) && query.sifts());
    return reach;
  }

  private void add(BoundSelect select, boolean scalarsRunFirst) {
    List<Input> inputs = select.inputs();
    // A SELECT from a sharded table reads its other tables on the shards, whoever starts it.
    boolean sameNode = inputs.isEmpty() || !(inputs.get(0).relation() instanceof Relation.Sharded);
    boolean limited = select.has(Feature.LIMIT);
    for (Input input : inputs) {
      Relation relation = input.relation();
      Reach part = relation.reach();
      add(part, sameNode);
      filteredReads = Math.min(MANY, filteredReads + (limited ? 0 : part.filteredReads));
      reachedReads = Math.min(MANY, reachedReads + (limited && sameNode ? 0 : part.reachedReads));
      note(Fact.NESTS, relation.query() != null);

      note(
          Fact.VARIES,
          limited && !select.has(Feature.ORDER_BY) && relation instanceof Relation.Plain);
    }
    select.memberships().forEach(in -> add(in.right().reach(), sameNode));
    select.subqueries().forEach(one -> add(one.query().reach(), sameNode && !scalarsRunFirst));
    lookups = sameNode ? plus(lookups, select.lookups()) : lookups;
    correlations = plus(correlations, select.correlations);
    if (correlations.contains(select)) {
      correlations.remove(select);
    }
    note(Fact.NESTS, !select.memberships().isEmpty() || !select.subqueries().isEmpty());
    note(Fact.ARRAY_JOIN, !select.in(Place.ARRAY_JOIN).isEmpty());
    note(Fact.JOINS_ON_DICTIONARY, select.keys().joinOn(DataType::isLowCardinality));
    note(Fact.LITERAL_KEY, select.keys().haveLiteral());
    note(Fact.VARIES, select.calls(Scalar.Nature.RANDOM));
  }

  /** Whether the server would look for it in its current database. */
  public static boolean isBareTable(Expr written, Relation relation) {
    return written instanceof Expr.Name name && name.simple() && relation.table() != null;
  }

  private void note(Fact fact, boolean holds) {
    if (holds) {
      facts.add(fact);
    }
  }

  private void add(Reach part, boolean sameNode) {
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
  private static <T> Set<T> plus(Set<T> own, Collection<T> more) {
    Set<T> all = own.isEmpty() && !more.isEmpty() ? new LinkedHashSet<>() : own;
    if (!more.isEmpty()) {
      all.addAll(more);
    }
    return all;
  }

  void closeRecursion() {
    facts.remove(Fact.RECURSION);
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

  /** The tables and views that are read on whichever node runs the relation. */
  public Set<Relation> onOwnNode() {
    return onOwnNode;
  }

  /** The look-ups that are computed on whichever node runs the relation. */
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
