package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.syntax.SetOperation;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A relational operator. Nodes are immutable and may be shared, so compare them by identity.
 *
 * <p>A SELECT is a {@link Project} over the other stages in the order in which the server applies
 * them. {@link Block} finds its parts.
 */
public sealed interface Rel {
  /** The columns that an operator above may read. */
  List<ColumnId> outputs();

  /** What stands in FROM, or on the right of an IN. */
  sealed interface Source extends Rel {
    /** Null for a derived table that a rule has made. */
    @Nullable TableRef ref();

    @Nullable Relation relation();

    /** What a plan has to say about this table. */
    List<Finding> findings();

    Source noting(Finding finding);

    ReadSet reads();

    /** The user's table that messages speak of. */
    default TableRef subject() {
      TableRef ref = ref();
      return ref != null ? ref : ((Derived) this).subplan().subject();
    }

    default String label() {
      return ref() == null && ((Derived) this).subplan().blocks().size() > 1
          ? "the set operation"
          : Objects.requireNonNullElse(relation(), subject().relation()).label();
    }

    default Site site() {
      return subject().site();
    }

    default boolean isShardedTable() {
      return relation() instanceof Relation.Sharded;
    }
  }

  /** An operator over one input. For a join, that is its left side. */
  sealed interface Stage extends Rel {
    Rel input();

    List<Expression> expressions();

    /** The same operator over another input, and with each expression mapped. */
    Stage with(Rel input, UnaryOperator<Expression> each);

    default Stage over(Rel input) {
      return with(input, UnaryOperator.identity());
    }

    @Override
    default List<ColumnId> outputs() {
      return input().outputs();
    }
  }

  /** A column, and the expression that gives it. */
  record Item(ColumnId column, Expression value) {
    public static Item passing(ColumnId column) {
      return new Item(column, column);
    }

    public static Item computing(Expression value) {
      return new Item(ColumnId.computed("", DataType.UNKNOWN), value);
    }
  }

  /**
   * A table or table function. One that is not modelled, such as {@code s3()}, stays whole.
   *
   * @param relation that of {@code ref}, unless a rule has put another in its place
   * @param isFinal whether one node reads it with FINAL
   * @param local what each shard reads in its place, or null
   * @param shuffle how its rows are to be dealt out, should each shard read it; or null
   */
  record Scan(
      TableRef ref,
      Relation relation,
      boolean isFinal,
      @Nullable Table local,
      Partitioning partitioning,
      @Nullable Shuffle shuffle,
      List<Finding> findings)
      implements Source {
    public Scan(TableRef ref, Relation relation, boolean isFinal) {
      this(ref, relation, isFinal, null, Partitioning.UNKNOWN, null, List.of());
    }

    public Scan reading(@Nullable Table onEachShard, Partitioning rows) {
      return new Scan(
          ref,
          relation,
          isFinal,
          onEachShard,
          rows,
          onEachShard == null ? null : shuffle,
          findings);
    }

    public Scan withFinal(boolean other) {
      return new Scan(ref, relation, other, local, partitioning, shuffle, findings);
    }

    public Scan with(Shuffle wanted) {
      return new Scan(ref, relation, isFinal, local, partitioning, wanted, findings);
    }

    /** Whether it keeps its name, and a setting has each shard read its local table. */
    public boolean isLocalByMode() {
      return local != null && local.engine() instanceof Engine.Distributed;
    }

    /** Whether each shard is planned to pull its bucket from the local tables of all. */
    public boolean isShuffled() {
      return shuffle != null && local != null;
    }

    /** The table that the plan reads in place of the one that the user named, or null. */
    public @Nullable Table substitute() {
      return local != null && !isLocalByMode()
          ? local
          : relation.equals(ref.relation()) ? null : relation.table();
    }

    /** Whether it is planned to send a query to every shard. */
    public boolean fansOut() {
      return isShardedTable() && local == null && partitioning.isSharded();
    }

    @Override
    public Scan noting(Finding finding) {
      return new Scan(
          ref, relation, isFinal, local, partitioning, shuffle, Lists.plus(findings, finding));
    }

    @Override
    public ReadSet reads() {
      return ReadSet.of(this);
    }

    @Override
    public List<ColumnId> outputs() {
      return ref.read();
    }
  }

  /** A subquery, CTE or view. Its subplan is shared by all that read it. */
  record Derived(@Nullable TableRef ref, Subplan subplan, Form form, List<Finding> findings)
      implements Source {
    /** How the server gets it. */
    public enum Form {
      BY_NAME,
      IN_BRACKETS,
      VIEW_FUNCTION
    }

    /**
     * A derived table of our own, with the columns of that operator. Messages call it by the user's
     * table.
     */
    public static Derived over(Rel rel, TableRef subject) {
      Project root = rel instanceof Project project ? project : Project.passing(rel, rel.outputs());
      return new Derived(
          null,
          Subplan.of(root.with(Origin.about(subject)), null, Subplan.Form.UNPARSED),
          Form.IN_BRACKETS,
          List.of());
    }

    public Derived with(Subplan other) {
      return new Derived(ref, other, form, findings);
    }

    public Derived as(Form other) {
      return new Derived(ref, subplan, other, findings);
    }

    public boolean isView() {
      return relation() instanceof Relation.View;
    }

    /** The server then runs the view's own definition, whatever is planned for it. */
    public boolean isClosedView() {
      return isView() && form == Form.BY_NAME;
    }

    /** The position of that column among those of the subplan, or -1. */
    public int positionOf(ColumnId column) {
      return ref == null || ref.input() == null
          ? subplan.outputs().indexOf(column)
          : ref.positionOf(column);
    }

    /** What the SELECT above calls the subplan's column at that position, or null. */
    public @Nullable ColumnId columnAt(int position) {
      return ref == null || ref.input() == null
          ? subplan.outputs().get(position)
          : ref.columnAt(position);
    }

    @Override
    public @Nullable Relation relation() {
      return ref == null ? null : ref.relation();
    }

    @Override
    public Derived noting(Finding finding) {
      return new Derived(ref, subplan, form, Lists.plus(findings, finding));
    }

    @Override
    public ReadSet reads() {
      return ReadSet.of(this);
    }

    @Override
    public List<ColumnId> outputs() {
      return ref == null || ref.input() == null ? subplan.outputs() : ref.read();
    }
  }

  /** The input of a SELECT without FROM. */
  record OneRow() implements Rel {
    @Override
    public List<ColumnId> outputs() {
      return List.of();
    }
  }

  /**
   * UNION, INTERSECT and EXCEPT. Step {@code i} stands between branches {@code i} and {@code i +
   * 1}.
   */
  record SetOp(List<Rel> branches, List<SetOperation.Step> steps) implements Rel {
    /** Whether that branch can add rows, and not only take some away. */
    public boolean addsRows(int branch) {
      return branch == 0 || steps.get(branch - 1).kind() == SetOperation.Kind.UNION;
    }

    @Override
    public List<ColumnId> outputs() {
      return branches.get(0).outputs();
    }
  }

  /** Moves rows between nodes. Where there is none, rows stay on the node that has them. */
  record Exchange(Movement kind, Rel input) implements Stage {
    /** Where the rows go. */
    public enum Movement {
      /**
       * To the initiator. Within a SELECT, the shards first aggregate, sort and limit their own.
       */
      GATHER,
      /** To the initiator, and from there to every shard. */
      BROADCAST,
      /** Each row to the shard that its table's {@link Shuffle} names. */
      SHUFFLE
    }

    /** That of a SHUFFLE. */
    public Shuffle shuffle() {
      return Objects.requireNonNull(((Scan) sourceOf(input)).shuffle());
    }

    @Override
    public List<Expression> expressions() {
      return List.of();
    }

    @Override
    public Exchange with(Rel other, UnaryOperator<Expression> each) {
      return new Exchange(kind, other);
    }
  }

  /** Keeps the rows that meet all conditions, which the server tests in order. */
  record Filter(Rel input, Clause clause, List<Expression> expressions) implements Stage {
    /** PREWHERE stands directly over its table, and so comes before FINAL and the joins. */
    public enum Clause {
      PREWHERE,
      WHERE,
      HAVING,
      QUALIFY
    }

    /** WHERE, in which each condition that is an IN or EXISTS is a semi-join. */
    public static Rel where(Rel input, List<Expression> conditions) {
      Rel rel = input;
      int from = 0;
      for (int at = 0; at <= conditions.size(); at++) {
        Expression.Subquery test =
            at < conditions.size()
                    && conditions.get(at) instanceof Expression.Subquery one
                    && !one.ref().isScalar()
                ? one
                : null;
        if (test != null || at == conditions.size()) {
          rel = from == at ? rel : new Filter(rel, Clause.WHERE, conditions.subList(from, at));
          rel = test == null ? rel : new SemiJoin(rel, test);
          from = at + 1;
        }
      }
      return rel;
    }

    @Override
    public Filter with(Rel other, UnaryOperator<Expression> each) {
      return new Filter(other, clause, Lists.map(expressions, each));
    }
  }

  /** Keeps the rows that have a match in a subquery, or under NOT IN those that have none. */
  record SemiJoin(Rel input, Expression.Subquery test) implements Stage {
    @Override
    public List<Expression> expressions() {
      return List.of(test);
    }

    @Override
    public Stage with(Rel other, UnaryOperator<Expression> each) {
      return (Stage) Filter.where(other, List.of(each.apply(test)));
    }
  }

  /**
   * A join. A right side that is itself a join is a derived table.
   *
   * @param expressions the conjuncts of ON, or the equalities of USING
   * @param written null for a join that a rule has made
   */
  record Join(
      Rel input,
      Rel right,
      JoinType type,
      List<Expression> expressions,
      Site site,
      @Nullable JoinStep written,
      Choice choice)
      implements Stage {
    public Join {
      right = right instanceof Join ? Derived.over(right, sourceOf(right).subject()) : right;
    }

    public Join withRight(Rel other) {
      return new Join(input, other, type, expressions, site, written, choice);
    }

    public Join with(Choice other) {
      return new Join(input, right, type, expressions, site, written, other);
    }

    public Join on(JoinType other, List<Expression> conditions) {
      return new Join(input, right, other, conditions, site, written, choice);
    }

    public boolean isGlobalAsWritten() {
      return written != null && written.isGlobal();
    }

    @Override
    public Join with(Rel other, UnaryOperator<Expression> each) {
      return new Join(other, right, type, Lists.map(expressions, each), site, written, choice);
    }

    @Override
    public List<ColumnId> outputs() {
      return Lists.concat(input.outputs(), right.outputs());
    }
  }

  /** Gives a row for each element of the arrays. */
  record ArrayJoin(Rel input, boolean keepsEmpty, List<Item> elements) implements Stage {
    @Override
    public List<Expression> expressions() {
      return values(elements);
    }

    @Override
    public ArrayJoin with(Rel other, UnaryOperator<Expression> each) {
      return new ArrayJoin(other, keepsEmpty, mapped(elements, each));
    }

    @Override
    public List<ColumnId> outputs() {
      return Lists.concat(input.outputs(), columns(elements));
    }
  }

  /**
   * GROUP BY. Above it, a column of its input stands only inside one of its keys.
   *
   * @param subtotals the whole clause, if it has ROLLUP, CUBE, GROUPING SETS or TOTALS
   */
  record Aggregate(Rel input, List<Expression> keys, List<Item> calls, @Nullable Template subtotals)
      implements Stage {
    @Override
    public List<Expression> expressions() {
      return Lists.concat(keys, values(calls));
    }

    @Override
    public Aggregate with(Rel other, UnaryOperator<Expression> each) {
      return new Aggregate(other, Lists.map(keys, each), mapped(calls, each), subtotals);
    }

    @Override
    public List<ColumnId> outputs() {
      return Lists.concat(
          keys.stream().map(Expression::column).filter(Objects::nonNull).toList(), columns(calls));
    }
  }

  /**
   * The window functions of a SELECT.
   *
   * @param partitions what each call is partitioned by
   * @param definitions the WINDOW clause, if there is one
   */
  record Window(
      Rel input, List<Item> calls, List<List<Expression>> partitions, List<Expression> definitions)
      implements Stage {
    @Override
    public List<Expression> expressions() {
      return Stream.of(
              values(calls).stream(),
              partitions.stream().flatMap(List::stream),
              definitions.stream())
          .flatMap(part -> part)
          .toList();
    }

    @Override
    public Window with(Rel other, UnaryOperator<Expression> each) {
      return new Window(
          other,
          mapped(calls, each),
          Lists.map(partitions, keys -> Lists.map(keys, each)),
          Lists.map(definitions, each));
    }

    @Override
    public List<ColumnId> outputs() {
      return Lists.concat(input.outputs(), columns(calls));
    }
  }

  /** Keeps one of the rows that agree in the expressions, which are those of the select list. */
  record Distinct(Rel input, List<Expression> expressions) implements Stage {
    @Override
    public Distinct with(Rel other, UnaryOperator<Expression> each) {
      return new Distinct(other, Lists.map(expressions, each));
    }
  }

  /**
   * ORDER BY.
   *
   * @param directions what follows each key; empty where all are descending
   * @param fills whether WITH FILL adds rows
   */
  record Sort(Rel input, List<Expression> expressions, List<Template> directions, boolean fills)
      implements Stage {
    @Override
    public Sort with(Rel other, UnaryOperator<Expression> each) {
      return new Sort(other, Lists.map(expressions, each), directions, fills);
    }
  }

  /**
   * Keeps the first rows, or with {@code by} the first of each group.
   *
   * @param counts the limit and any offset
   * @param template null for a plain limit with one count
   */
  record Limit(
      Rel input,
      Kind kind,
      List<Expression> counts,
      List<Expression> by,
      @Nullable Template template)
      implements Stage {
    /** Its clause. */
    public enum Kind {
      LIMIT,
      WITH_TIES,
      OFFSET,
      LIMIT_BY,
      DISTINCT_ON
    }

    public static Limit of(Rel input, long rows) {
      return new Limit(input, Kind.LIMIT, List.of(new Expression.Constant(rows)), List.of(), null);
    }

    public static Limit firstOfEach(Rel input, Kind kind, List<Expression> by) {
      return new Limit(input, kind, List.of(Expression.Constant.ONE), by, null);
    }

    @Override
    public List<Expression> expressions() {
      return Lists.concat(counts, by);
    }

    @Override
    public Limit with(Rel other, UnaryOperator<Expression> each) {
      return new Limit(other, kind, Lists.map(counts, each), Lists.map(by, each), template);
    }
  }

  /** The select list, which ends a SELECT. The name of each item's column is its label. */
  record Project(Rel input, List<Item> items, Origin origin, Choice choice) implements Stage {
    public Project(Rel input, List<Item> items) {
      this(input, items, Origin.OURS, Choice.NONE);
    }

    public static Project passing(Rel input, List<ColumnId> columns) {
      return new Project(input, Lists.map(columns, Item::passing));
    }

    public Project with(Origin other) {
      return new Project(input, items, other, choice);
    }

    public Project with(Choice other) {
      return new Project(input, items, origin, other);
    }

    public Project withItems(List<Item> others) {
      return new Project(input, others, origin, choice);
    }

    @Override
    public List<Expression> expressions() {
      return values(items);
    }

    @Override
    public Project over(Rel other) {
      return new Project(other, items, origin, choice);
    }

    @Override
    public Project with(Rel other, UnaryOperator<Expression> each) {
      return new Project(other, mapped(items, each), origin, choice);
    }

    @Override
    public List<ColumnId> outputs() {
      return columns(items);
    }
  }

  /** What stands at the bottom of a table's operators. */
  static Source sourceOf(Rel table) {
    return table instanceof Scan scan
        ? scan
        : table instanceof Derived rows ? rows : sourceOf(((Stage) table).input());
  }

  /** With that finding about its table. */
  static Rel noting(Rel table, Finding finding) {
    return withSource(table, sourceOf(table).noting(finding));
  }

  /** Those operators over another table. */
  static Rel withSource(Rel table, Rel other) {
    return table instanceof Stage stage ? stage.over(withSource(stage.input(), other)) : other;
  }

  private static List<Expression> values(List<Item> items) {
    return Lists.map(items, Item::value);
  }

  private static List<ColumnId> columns(List<Item> items) {
    return Lists.map(items, Item::column);
  }

  private static List<Item> mapped(List<Item> items, UnaryOperator<Expression> each) {
    return Lists.map(
        items,
        item -> {
          Expression value = each.apply(item.value());
          return Lists.same(value, item.value()) ? item : new Item(item.column(), value);
        });
  }
}
