package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.rel.Choice.Option;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT: the operators from a {@link Rel.Project} down to its tables. The server runs a SELECT
 * where its first table is, so the planner and the rules work on one at a time.
 *
 * <p>A table is a {@link Rel.Source} under any operators that filter, wrap or move it. Those are
 * part of the block.
 */
public final class Block {
  /** How the rows of a table get to where the SELECT runs. */
  public enum Access {
    /** Whoever runs the SELECT reads all of them. */
    IN_PLACE,
    /** Each shard reads its own. */
    LOCAL,
    /** Each shard pulls its bucket. */
    SHUFFLE,
    BROADCAST,
    GATHER
  }

  private final Rel.Project root;
  private final Rel bottom;

  /** From the first table up to the root. */
  private final List<Rel.Stage> spine = new ArrayList<>();

  private final List<Rel> tables = new ArrayList<>(2);
  private final List<Rel.Source> sources = new ArrayList<>(2);
  private final List<Rel.Join> joins = new ArrayList<>(1);
  private final List<Expression> where = new ArrayList<>(0);
  private int endOfFrom;
  private int endOfWhere;
  private @Nullable Contents contents;
  private @Nullable JoinKeys joinKeys;
  private @Nullable ReadSet reads;

  public Block(Rel.Project root) {
    this.root = root;
    Rel at = root;
    while (at instanceof Rel.Stage stage && (spine.isEmpty() || !isTable(stage))) {
      spine.add(stage);
      at = stage.input();
    }
    Collections.reverse(spine);
    bottom = at;
    if (!(at instanceof Rel.OneRow)) {
      tables.add(at);
    }
    for (; isInFrom(endOfFrom); endOfFrom++) {
      if (spine.get(endOfFrom) instanceof Rel.Join join) {
        joins.add(join);
        tables.add(join.right());
      }
    }
    for (Rel table : tables) {
      sources.add(Rel.sourceOf(table));
    }
    for (endOfWhere = endOfFrom; isWhere(spine.get(endOfWhere)); endOfWhere++) {
      where.addAll(spine.get(endOfWhere).expressions());
    }
  }

  /** The old analyzer gathers between two joins. */
  private boolean isInFrom(int at) {
    Rel.Stage stage = spine.get(at);
    return stage instanceof Rel.Join
        || stage instanceof Rel.ArrayJoin
        || (stage instanceof Rel.Exchange && spine.get(at + 1) instanceof Rel.Join);
  }

  private static boolean isTable(Rel.Stage stage) {
    return stage instanceof Rel.Project || isFilter(stage, Rel.Filter.Clause.PREWHERE);
  }

  public static boolean isWhere(Rel.Stage stage) {
    return stage instanceof Rel.SemiJoin || isFilter(stage, Rel.Filter.Clause.WHERE);
  }

  private static boolean isFilter(Rel stage, Rel.Filter.Clause clause) {
    return stage instanceof Rel.Filter filter && filter.clause() == clause;
  }

  public Rel.Project root() {
    return root;
  }

  public List<Rel.Item> items() {
    return root.items();
  }

  public Choice choice() {
    return root.choice();
  }

  /** The user's SELECT that it stands for, or null. */
  public @Nullable BoundSelect origin() {
    return root.origin().select();
  }

  /** The same, but only if the server gets that text. */
  public @Nullable BoundSelect written() {
    return root.origin().asWritten() ? origin() : null;
  }

  /** The SELECT that this is the plan of, with its tables in the same order. */
  public Block logical() {
    return Objects.requireNonNullElse(root.origin().logical(), this);
  }

  /** The same with its tables in the order of the text. */
  public Block unordered() {
    return Objects.requireNonNullElse(root.origin().unordered(), logical());
  }

  /** Whether its tables, or their conditions, are in another order than in the text. */
  public boolean isReordered() {
    return root.origin().unordered() != null;
  }

  public Role role() {
    return root.origin().role();
  }

  public boolean isOutermost() {
    return role() == Role.RESULT;
  }

  /** Whether it is the statement's one SELECT, with no set operation around it. */
  public boolean isWholeStatement() {
    BoundSelect select = origin();
    return isOutermost() && (select == null || select.isWholeStatement());
  }

  /** Whether it is part of the statement, and not of a view or SQL function. */
  public boolean isOwnText() {
    BoundSelect select = origin();
    return select == null || select.text().own();
  }

  /** Whether the server could return other columns than its items. */
  public boolean hasUnknownColumns() {
    BoundSelect select = origin();
    return select != null && select.outputs() == null;
  }

  public Site site() {
    BoundSelect select = origin();
    TableRef subject = root.origin().subject();
    return select != null
        ? Site.of(select, "SELECT")
        : subject != null ? subject.site() : source(0).site();
  }

  public boolean runsOnShards() {
    return choice().has(Option.ON_SHARDS);
  }

  /** The last join or ARRAY JOIN, or else the first table. */
  public Rel from() {
    return endOfFrom == 0 ? bottom : spine.get(endOfFrom - 1);
  }

  /** All its operators but those of its tables, in the order in which they are applied. */
  public List<Rel.Stage> stages() {
    return spine;
  }

  /** The first table, and then that of each join. */
  public List<Rel> tables() {
    return tables;
  }

  public Rel.Source source(int position) {
    return sources.get(position);
  }

  public List<Rel.Source> sources() {
    return sources;
  }

  /** Its tables, and the right sides of its INs. */
  public List<Rel.Source> tablesAndSets() {
    return Lists.concat(sources(), Lists.map(ins(), Expression.Subquery::source));
  }

  /** Those, and its scalar subqueries. */
  public List<Rel.Source> allSources() {
    return Lists.concat(sources(), Lists.map(subqueries(), Expression.Subquery::source));
  }

  public List<Rel.Join> joins() {
    return joins;
  }

  public JoinKeys joinKeys() {
    if (joinKeys == null) {
      joinKeys = new JoinKeys(this);
    }
    return joinKeys;
  }

  /** Whether a join may give rows in which that table has default values. */
  public boolean pads(int position) {
    return (position > 0 && joins.get(position - 1).type().padsRight())
        || joins.stream().skip(position).anyMatch(join -> join.type().padsLeft());
  }

  /** The conjuncts of WHERE. */
  public List<Expression> where() {
    return where;
  }

  /** What its operators compute from the rows that WHERE lets through. */
  public List<Expression> afterWhere() {
    return spine.subList(endOfWhere, spine.size()).stream()
        .flatMap(stage -> stage.expressions().stream())
        .toList();
  }

  /** The position of the table that PREWHERE filters, or -1. */
  public int prewhereAt() {
    return Lists.map(tables, table -> prewhereOf(table) != null).indexOf(true);
  }

  public static @Nullable Expression prewhereOf(Rel table) {
    return !(table instanceof Rel.Stage stage)
        ? null
        : isFilter(stage, Rel.Filter.Clause.PREWHERE)
            ? stage.expressions().get(0)
            : prewhereOf(stage.input());
  }

  /** Its last operator of that kind, or null. */
  public <T extends Rel.Stage> @Nullable T find(Class<T> kind) {
    for (int at = spine.size() - 1; at >= (kind == Rel.ArrayJoin.class ? 0 : endOfWhere); at--) {
      if (kind.isInstance(spine.get(at))) {
        return kind.cast(spine.get(at));
      }
    }
    return null;
  }

  public boolean has(Class<? extends Rel.Stage> kind) {
    return find(kind) != null;
  }

  public boolean has(Rel.Filter.Clause clause) {
    return Lists.any(spine, stage -> isFilter(stage, clause));
  }

  /** Whether it has GROUP BY, DISTINCT, LIMIT BY or a window. */
  public boolean hasGroups() {
    return !groupKeys().isEmpty()
        || has(Rel.Window.class)
        || has(Rel.Distinct.class)
        || !limitBy().isEmpty();
  }

  /** Where the shards' rows come together, in a SELECT that the initiator sends them; else null. */
  public Rel.@Nullable Exchange gather() {
    return runsOnShards() ? find(Rel.Exchange.class) : null;
  }

  /** Whether it has LIMIT or OFFSET, other than LIMIT BY. */
  public boolean limits() {
    Rel.Limit limit = find(Rel.Limit.class);
    return limit != null && limit.by().isEmpty();
  }

  /** The keys of LIMIT BY or DISTINCT ON. */
  public List<Expression> limitBy() {
    return spine.subList(endOfWhere, spine.size()).stream()
        .flatMap(stage -> stage instanceof Rel.Limit limit ? limit.by().stream() : Stream.empty())
        .toList();
  }

  public boolean aggregates() {
    return has(Rel.Aggregate.class);
  }

  public List<Expression> groupKeys() {
    Rel.Aggregate aggregate = find(Rel.Aggregate.class);
    return aggregate == null ? List.of() : aggregate.keys();
  }

  /** The aggregate or window function that gives that column, or null. */
  public @Nullable Expression callOf(ColumnId column) {
    Rel.Aggregate aggregate = find(Rel.Aggregate.class);
    Rel.Window window = find(Rel.Window.class);
    return Lists.concat(
            aggregate == null ? List.of() : aggregate.calls(),
            window == null ? List.<Rel.Item>of() : window.calls())
        .stream()
        .filter(call -> call.column().equals(column))
        .map(Rel.Item::value)
        .findFirst()
        .orElse(null);
  }

  public boolean hasSubtotals() {
    Rel.Aggregate aggregate = find(Rel.Aggregate.class);
    return aggregate != null && aggregate.subtotals() != null;
  }

  public boolean fills() {
    Rel.Sort sort = find(Rel.Sort.class);
    return sort != null && sort.fills();
  }

  /** Whether it has groups or windows, for which the shards' rows must come together. */
  public boolean merges() {
    return aggregates()
        || has(Rel.Window.class)
        || calls(Nature.UNKNOWN)
        || fills()
        || has(Rel.Filter.Clause.HAVING);
  }

  /** Whether it gives, or aggregates, each row that WHERE lets through, and no other. */
  public boolean takesAllRows() {
    return !has(Rel.Window.class)
        && !has(Rel.Limit.class)
        && !hasSubtotals()
        && !fills()
        && !has(Rel.Filter.Clause.QUALIFY)
        && settingNames().isEmpty();
  }

  /** The names in its own SETTINGS clause. */
  public List<String> settingNames() {
    BoundSelect select = origin();
    return select == null ? List.of() : select.settingNames();
  }

  public List<LookupCall> lookups() {
    BoundSelect select = origin();
    return select == null ? List.of() : select.lookups();
  }

  /** Every part of each of its expressions. */
  public List<Expression> parts() {
    return contents().parts;
  }

  /** Whether any of those passes the test. */
  public boolean computes(Predicate<Expression> test) {
    return Lists.any(parts(), test);
  }

  public boolean calls(Nature nature) {
    return contents().natures.contains(nature);
  }

  /** Whether a value in it may depend on the node that computes it. */
  public boolean readsNodeState() {
    return computes(Movability::readsNodeState);
  }

  /** Its INs, EXISTS and scalar subqueries, each once. */
  public List<Expression.Subquery> subqueries() {
    return contents().subqueries;
  }

  /** Those but the scalar ones. */
  public List<Expression.Subquery> ins() {
    return contents().ins;
  }

  public boolean hasInOrJoin() {
    return !joins.isEmpty() || !ins().isEmpty();
  }

  /** The SELECTs around it of which it reads a column itself. */
  public Set<BoundSelect> correlations() {
    return contents().correlations;
  }

  /** Whether one of its tables or subqueries reads a column from outside itself. */
  public boolean holdsCorrelation() {
    return allSources().stream().anyMatch(source -> source.reads().isCorrelated());
  }

  public ReadSet reads() {
    if (reads == null) {
      reads = ReadSet.of(this);
    }
    return reads;
  }

  public Access access(int position) {
    Rel table = tables.get(position);
    Rel.Source source = source(position);
    if (table instanceof Rel.Exchange exchange
        && exchange.kind() == Rel.Exchange.Movement.BROADCAST) {
      return Access.BROADCAST;
    }
    if (source instanceof Rel.Scan scan && scan.isShuffled()) {
      return Access.SHUFFLE;
    }
    if (choice().has(Option.GATHERED)
        || wrappers(table).stream().anyMatch(one -> one.choice().has(Option.GATHERED))) {
      return Access.GATHER;
    }
    boolean local =
        source instanceof Rel.Scan scan
            ? scan.partitioning().isSharded() && !scan.fansOut()
            : ((Rel.Derived) source).subplan().runner() == Subplan.Runner.EACH_SHARD;
    return local ? Access.LOCAL : Access.IN_PLACE;
  }

  /** The SELECTs that a plan has put around a table, from the outermost in. */
  public static List<Rel.Project> wrappers(Rel table) {
    List<Rel.Project> all = new ArrayList<>(0);
    for (Rel at = table; at instanceof Rel.Stage stage; at = stage.input()) {
      if (stage instanceof Rel.Project project) {
        all.add(project);
      }
    }
    return all;
  }

  /** Those of its first table, its joins and its INs. */
  public List<Choice> choices() {
    List<Choice> all = new ArrayList<>();
    all.add(choice());
    wrappers(bottom).forEach(wrapper -> all.add(wrapper.choice()));
    joins.forEach(join -> all.add(join.choice()));
    ins().forEach(in -> all.add(in.choice()));
    return all;
  }

  /** Itself, and the SELECTs that each shard runs for it. */
  public List<Block> withThoseOnEachShard() {
    List<Block> all = new ArrayList<>(List.of(this));
    Set<Subplan> seen = new HashSet<>(0);
    for (int at = 0; at < all.size(); at++) {
      Block block = all.get(at);
      Stream.concat(
              block.sources().stream(),
              block.ins().stream()
                  .filter(in -> in.choice().isColocated() || !in.choice().has(Option.REDUCTION))
                  .map(Expression.Subquery::source))
          .forEach(
              source -> {
                if (source instanceof Rel.Derived inner
                    && !inner.isClosedView()
                    && inner.subplan().runner() == Subplan.Runner.EACH_SHARD
                    && seen.add(inner.subplan())) {
                  all.addAll(inner.subplan().blocks());
                }
              });
    }
    return all;
  }

  /** The tables that are shuffled for it, also in the subqueries that each shard runs. */
  public List<Rel.Scan> shuffled() {
    return tablesAndSets().stream().flatMap(source -> shuffledIn(source).stream()).toList();
  }

  public static List<Rel.Scan> shuffledIn(Rel.Source source) {
    return source instanceof Rel.Derived rows
        ? rows.subplan().shuffled()
        : ((Rel.Scan) source).isShuffled() ? List.of((Rel.Scan) source) : List.of();
  }

  /** What a plan says about it, but not about its subqueries. */
  public List<Finding> findings() {
    List<Finding> all = new ArrayList<>();
    choices().forEach(choice -> all.addAll(choice.findings()));
    tablesAndSets().forEach(source -> all.addAll(source.findings()));
    return all;
  }

  public Block with(Choice other) {
    return withRoot(root.with(other));
  }

  public Block with(Origin other) {
    return withRoot(root.with(other));
  }

  private Block withRoot(Rel.Project other) {
    Block block = new Block(other);
    block.contents = contents;
    return block;
  }

  public Block noting(List<Finding> more) {
    return more.isEmpty() ? this : with(choice().noting(more));
  }

  public Block withFrom(Rel from) {
    return new Block(stacked(from, endOfFrom));
  }

  public Block withWhere(List<Expression> conditions) {
    return new Block(stacked(Rel.Filter.where(from(), conditions), endOfWhere));
  }

  /** With another first table and other joins, whose left sides do not count. */
  public Block withJoins(Rel first, List<Rel.Join> others) {
    Rel rel = first;
    int next = 0;
    for (Rel.Stage stage : spine.subList(0, endOfFrom)) {
      rel = (stage instanceof Rel.Join ? others.get(next++) : stage).over(rel);
    }
    return withFrom(rel);
  }

  public Block withJoin(int index, Rel.Join join) {
    List<Rel.Join> all = new ArrayList<>(joins);
    all.set(index, join);
    return withJoins(bottom, all);
  }

  public Block withTable(int position, Rel table) {
    return position == 0
        ? withJoins(table, joins)
        : withJoin(position - 1, joins.get(position - 1).withRight(table));
  }

  /** With another operator in the place of one of its own. The other's input stays as it is. */
  public Block replacing(Rel.Stage old, Rel other) {
    return new Block(stacked(other, Lists.indexOf(spine, old) + 1));
  }

  /** With one more operator, which has no expression of its own, below that one of its own. */
  public Block inserting(Rel.Stage above, UnaryOperator<Rel> operator) {
    Block block = new Block(stacked(operator.apply(above.input()), Lists.indexOf(spine, above)));
    block.contents = contents;
    return block;
  }

  private Rel.Project stacked(Rel input, int from) {
    Rel rel = input;
    for (Rel.Stage stage : spine.subList(from, spine.size())) {
      rel = stage.over(rel);
    }
    return (Rel.Project) rel;
  }

  /** With each table and each whole expression mapped. */
  public Block map(UnaryOperator<Rel.Source> source, UnaryOperator<Expression> each) {
    Rel rel = mapped(bottom, source, each);
    for (Rel.Stage stage : spine) {
      rel =
          (stage instanceof Rel.Join join
                  ? join.withRight(mapped(join.right(), source, each))
                  : stage)
              .with(rel, each);
    }
    return new Block((Rel.Project) rel);
  }

  private static Rel mapped(
      Rel table, UnaryOperator<Rel.Source> source, UnaryOperator<Expression> each) {
    return table instanceof Rel.Stage stage
        ? stage.with(mapped(stage.input(), source, each), each)
        : table instanceof Rel.Source one ? source.apply(one) : table;
  }

  /** With each part of each expression mapped. */
  public Block transform(UnaryOperator<Expression> each) {
    return map(UnaryOperator.identity(), value -> value.transform(each));
  }

  /** With these plans for some of its subqueries, wherever they stand. */
  public Block withSubqueries(List<Expression.Subquery> planned) {
    Map<SubqueryRef, Expression.Subquery> plans = new HashMap<>();
    planned.forEach(one -> plans.put(one.ref(), one));
    return planned.isEmpty()
        ? this
        : transform(
            part -> {
              Expression.Subquery plan =
                  part instanceof Expression.Subquery one ? plans.get(one.ref()) : null;
              return plan == null ? part : plan.with(part.operands());
            });
  }

  /** With each table mapped, also those of its subqueries; itself if none changes. */
  public Block mapSources(UnaryOperator<Rel.Source> each) {
    IdentityHashMap<Rel.Source, Rel.Source> changed = new IdentityHashMap<>();
    for (Rel.Source source : allSources()) {
      Rel.Source other = each.apply(source);
      if (!Lists.same(other, source)) {
        changed.put(source, other);
      }
    }
    return changed.isEmpty()
        ? this
        : map(
            source -> changed.getOrDefault(source, source),
            value ->
                value.transform(
                    part ->
                        part instanceof Expression.Subquery one && changed.containsKey(one.source())
                            ? one.with(
                                Rel.withSource(one.rows(), changed.get(one.source())), one.choice())
                            : part));
  }

  private Contents contents() {
    if (contents == null) {
      Contents found = new Contents();
      for (Rel table : tables) {
        for (Rel at = table; at instanceof Rel.Stage stage; at = stage.input()) {
          found.add(stage);
        }
      }
      spine.forEach(found::add);
      contents = found;
    }
    return contents;
  }

  /** What its expressions hold. */
  private static final class Contents implements Consumer<Expression> {
    final List<Expression> parts = new ArrayList<>();
    final List<Expression.Subquery> subqueries = new ArrayList<>(0);
    final List<Expression.Subquery> ins = new ArrayList<>(0);
    final Set<Nature> natures = EnumSet.noneOf(Nature.class);
    final Set<BoundSelect> correlations = new HashSet<>(0);
    private final Set<SubqueryRef> seen = new HashSet<>(0);

    void add(Rel.Stage stage) {
      stage.expressions().forEach(value -> value.visit(this));
    }

    @Override
    public void accept(Expression part) {
      parts.add(part);
      if (part instanceof Expression.Call call) {
        natures.add(call.nature());
      } else if (part instanceof Expression.Outer outer) {
        correlations.add(outer.select());
      } else if (part instanceof Expression.Subquery subquery && seen.add(subquery.ref())) {
        subqueries.add(subquery);
        if (!subquery.ref().isScalar()) {
          ins.add(subquery);
        }
      }
    }
  }
}
