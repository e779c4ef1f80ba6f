package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Target;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What holds for the whole of the statement being planned, in one of its forms. */
public final class Context {
  private final BoundStatement statement;
  private final List<Subplan> parts;
  private final Options options;
  private final List<Block> blocks = new ArrayList<>();
  private final Set<Text> correlated = new HashSet<>(0);
  private final Set<Relation.Sharded> sharded = new LinkedHashSet<>();
  private final Set<TableName> copies = new HashSet<>(0);
  private final Map<Subplan, Optional<Reason>> misprints = new HashMap<>(0);
  private final boolean staysAsWritten;
  private boolean hasInOrJoin;
  private boolean groupsByIn;
  private int selectsWithArrayJoin;
  private boolean hasPrewhereOrQualify;
  private @Nullable Map<Object, List<Block>> readers;

  /** The parts are the trees of the statement's queries. */
  public Context(BoundStatement statement, List<Subplan> parts, Options options) {
    this.statement = statement;
    this.parts = parts;
    this.options = options;
    for (Subplan part : parts) {
      sharded.addAll(part.reads().sharded());
      blocks.addAll(part.allBlocksWithClosedViews());
    }
    for (Block block : blocks) {
      hasInOrJoin |= block.hasInOrJoin();
      selectsWithArrayJoin += block.has(Rel.ArrayJoin.class) ? 1 : 0;
      groupsByIn |=
          block.aggregates()
              && Lists.any(
                  block.ins(), in -> in.ref().isIn(Place.ITEM) || in.ref().isIn(Place.GROUP_BY));
      hasPrewhereOrQualify |= block.prewhereAt() >= 0 || block.has(Rel.Filter.Clause.QUALIFY);
      if (!block.correlations().isEmpty() && server().hasCorrelatedSubqueries()) {
        correlated.add(textOf(block));
      }
    }
    this.staysAsWritten = new ViewJoins(this).mustStayInPlace();
  }

  /** The same statement in another form. */
  public Context over(Subplan tree) {
    return new Context(statement, List.of(tree), options);
  }

  public BoundStatement bound() {
    return statement;
  }

  public Text text() {
    return statement.text();
  }

  public Statement statement() {
    return statement.syntax();
  }

  public List<Subplan> parts() {
    return parts;
  }

  /** The tree of a statement that is one query. */
  public Subplan tree() {
    return parts.get(0);
  }

  /** Every SELECT of the tree, also in views and functions. */
  public List<Block> blocks() {
    return blocks;
  }

  /** The same as the user wrote them. */
  public List<BoundSelect> selects() {
    return statement.selects();
  }

  /** The SELECTs of the statement's own text. */
  public Stream<BoundSelect> ownSelects() {
    return selects().stream().filter(select -> select.text().own());
  }

  /** The SELECTs that have that one in their FROM. */
  public List<Block> readersOf(Block block) {
    if (readers == null) {
      readers = new HashMap<>();
      for (Block reader : blocks) {
        for (Rel.Source source : reader.sources()) {
          for (Block read :
              source instanceof Rel.Derived derived
                  ? derived.subplan().blocks()
                  : List.<Block>of()) {
            readers.computeIfAbsent(identity(read), unused -> new ArrayList<>(1)).add(reader);
          }
        }
      }
    }
    return readers.getOrDefault(identity(block), List.of());
  }

  /** The same in every order and form of a SELECT. */
  private static Object identity(Block block) {
    return Objects.requireNonNullElse(block.origin(), block.unordered());
  }

  public Catalog catalog() {
    return statement.catalog();
  }

  public Options options() {
    return options;
  }

  public Server server() {
    return statement.server();
  }

  public Settings settings() {
    return server().settings();
  }

  public Hint hint() {
    return statement.hint();
  }

  public ReadSet reads(Relation relation) {
    return statement.translator().reads(relation);
  }

  public boolean hasInOrJoin() {
    return hasInOrJoin;
  }

  /**
   * Whether a label has a number in it, as {@code _subquery_2} has, that a subquery more would
   * move.
   */
  public boolean labelsCountSubqueries() {
    return statement.labelsCountSubqueries();
  }

  /** Whether a SELECT may have an IN among its groups, where the server must know it again. */
  public boolean groupsByIn() {
    return groupsByIn;
  }

  public boolean hasPrewhereOrQualify() {
    return hasPrewhereOrQualify;
  }

  public int selectsWithArrayJoin() {
    return selectsWithArrayJoin;
  }

  /** Every sharded table that it reads. */
  public Set<Relation.Sharded> sharded() {
    return sharded;
  }

  /** Whether any subquery in the same text as that SELECT reads a column of one around it. */
  public boolean isCorrelated(Block block) {
    return !correlated.isEmpty() && correlated.contains(textOf(block));
  }

  public boolean hasCorrelation() {
    return !correlated.isEmpty();
  }

  private Text textOf(Block block) {
    BoundSelect select = block.origin();
    return select == null ? text() : select.text();
  }

  /** The tables that were found to have the same rows on every node. */
  public Set<TableName> copies() {
    return Collections.unmodifiableSet(copies);
  }

  public void noteCopies(TableName table) {
    copies.add(table);
  }

  /**
   * What has been found against sending each subquery as text. A CTE may be read many times over.
   */
  public Map<Subplan, Optional<Reason>> misprints() {
    return misprints;
  }

  public boolean allows(Rule optional) {
    return !staysAsWritten && !options.disabled().contains(optional);
  }

  /** Whether a rule may give the query another form. */
  public boolean mayRecast(Rule rule) {
    return allows(rule) && statement.mayBeRecast();
  }

  /** Whether the statement stores its rows, and so has no second try. */
  public boolean writes() {
    return statement().target() != null;
  }

  public TableName nameOf(Target.Named target) {
    return new TableName(
        Objects.requireNonNullElse(target.database(), text().database()), target.table());
  }

  /** Beside a ternary {@code ?}, the number that the vendor driver gives a parameter is unsure. */
  public boolean mayCopy(Span span) {
    return !statement().hasTernary()
        || IntStream.range(span.from(), span.to())
            .noneMatch(token -> text().tokens().kind(token) == TokenKind.QUESTION_MARK);
  }

  /**
   * The same. And a second copy of a long list could pass max_query_size, where a write has no
   * second try.
   */
  public boolean mayCopy(Expression value) {
    return !(statement().hasTernary()
            && value.has(part -> isPlaceholder(part) || part.is("conditional")))
        && !(writes() && value.has(Context::mayBindAList));
  }

  public static boolean mayBindAList(Expression part) {
    return part instanceof Expression.Call call
        && call.mayTakeAList()
        && call.operands().stream().anyMatch(Context::isPlaceholder);
  }

  private static boolean isPlaceholder(Expression part) {
    return part.bare() instanceof Expression.Literal literal && literal.isPlaceholder();
  }

  /** The table that holds the rows of a Distributed one, where it is known; else the table. */
  public Table stored(Table table) {
    return table.engine() instanceof Engine.Distributed distributed
        ? catalog().table(distributed.local()).orElse(table)
        : table;
  }

  /** The last known table of a chain of Distributed tables, materialized views and the like. */
  public Table holder(Table table) {
    Set<TableName> seen = new HashSet<>();
    Table last = table;
    while (seen.add(last.name())) {
      last =
          last.engine() instanceof Engine.Proxy proxy
              ? catalog().table(proxy.target()).orElse(last)
              : stored(last);
    }
    return last;
  }
}
