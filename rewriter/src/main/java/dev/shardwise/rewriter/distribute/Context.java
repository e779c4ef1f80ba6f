package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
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

/** What holds for the whole of the statement being planned. */
public final class Context {
  private final Text text;
  private final Statement statement;
  private final List<BoundSelect> selects;
  private final Catalog catalog;
  private final Options options;
  private final Server server;
  private final Hint hint;
  private final Set<Text> correlated = new HashSet<>();
  private final Set<String> cteNames = new HashSet<>();
  private final Set<Relation.Sharded> sharded = new LinkedHashSet<>();
  private final List<WithItem> withAliases = new ArrayList<>(0);
  private final Set<Relation> modified = new HashSet<>(0);
  private final Set<TableName> copies = new HashSet<>(0);

  /** What {@link Hazards} found in each subquery. A CTE may be read many times over. */
  final Map<BoundQuery, Optional<Reason>> misprints = new HashMap<>(0);

  private int selectsWithArrayJoin;
  private boolean hasInOrJoin;
  private boolean hasInInOn;
  private boolean hasPrewhereOrQualify;
  private boolean withShadowsColumn;
  private boolean groupsByIn;
  private boolean labelsCountSubqueries;

  /** The SELECTs are all that it uses, also in views and functions. */
  public Context(
      Text text,
      Statement statement,
      List<BoundSelect> selects,
      Catalog catalog,
      Options options,
      Server server) {
    this.text = text;
    this.statement = statement;
    this.selects = selects;
    this.catalog = catalog;
    this.options = options;
    this.server = server;
    this.hint = Hint.in(text.tokens());
    for (BoundSelect select : selects) {
      hasInOrJoin |= select.hasInOrJoin();
      selectsWithArrayJoin += select.in(Place.ARRAY_JOIN).isEmpty() ? 0 : 1;
      groupsByIn |=
          select.aggregates()
              && select.memberships().stream()
                  .anyMatch(in -> in.isIn(Place.ITEM) || in.isIn(Place.GROUP_BY));
      labelsCountSubqueries |= select.text().own() && SubqueryNumbers.showIn(select);
      hasInInOn |= select.memberships().stream().anyMatch(in -> in.isIn(Place.ON));
      hasPrewhereOrQualify |= !select.in(Place.PREWHERE).isEmpty() || select.has(Feature.QUALIFY);
      withShadowsColumn |=
          select.inputs().stream().anyMatch(input -> !select.hiddenByWith(input).isEmpty());
      if (select.isCorrelated() && server.hasCorrelatedSubqueries()) {
        correlated.add(select.text());
      }
      for (WithItem item : select.with()) {
        if (item.value() == null) {
          cteNames.add(item.name());
        } else {
          withAliases.add(item);
        }
      }
      select.inputs().stream()
          .filter(input -> input.source().isFinal() || input.source().sampled())
          .forEach(input -> modified.add(input.relation()));
      relationsOf(select)
          .filter(Relation.Sharded.class::isInstance)
          .forEach(table -> sharded.add((Relation.Sharded) table));
    }
  }

  public Text text() {
    return text;
  }

  public Statement statement() {
    return statement;
  }

  public List<BoundSelect> selects() {
    return selects;
  }

  /** The SELECTs of the statement's own text. */
  public Stream<BoundSelect> ownSelects() {
    return selects.stream().filter(select -> select.text().own());
  }

  public Catalog catalog() {
    return catalog;
  }

  public Options options() {
    return options;
  }

  public Server server() {
    return server;
  }

  public Settings settings() {
    return server.settings();
  }

  public Hint hint() {
    return hint;
  }

  int selectsWithArrayJoin() {
    return selectsWithArrayJoin;
  }

  public boolean hasInOrJoin() {
    return hasInOrJoin;
  }

  /**
   * Whether a label has a number in it, as {@code _subquery_2} has, that a subquery more would
   * move.
   */
  public boolean labelsCountSubqueries() {
    return labelsCountSubqueries;
  }

  /** Whether a SELECT may have an IN among its groups, where the server must know it again. */
  public boolean groupsByIn() {
    return groupsByIn;
  }

  boolean hasPrewhereOrQualify() {
    return hasPrewhereOrQualify;
  }

  boolean hasInInOn() {
    return hasInInOn;
  }

  boolean withShadowsColumn() {
    return withShadowsColumn;
  }

  /** Every sharded table that it reads. */
  public Set<Relation.Sharded> sharded() {
    return sharded;
  }

  /** Whether any subquery of that text reads a column of a SELECT around it. */
  public boolean isCorrelated(Text part) {
    return correlated.contains(part);
  }

  boolean hasCorrelation() {
    return !correlated.isEmpty();
  }

  List<WithItem> withAliases() {
    return withAliases;
  }

  /** The tables that were found to have the same rows on every node. */
  public Set<TableName> copies() {
    return Collections.unmodifiableSet(copies);
  }

  void noteCopies(TableName table) {
    copies.add(table);
  }

  /** Whether any FROM reads it with FINAL or SAMPLE. */
  boolean isModified(Relation relation) {
    return modified.contains(relation);
  }

  Set<String> cteNames() {
    return cteNames;
  }

  public boolean allows(Rule optional) {
    return !options.disabled().contains(optional);
  }

  /** Whether a rule may give the query another form. A write has no second plan to fall back on. */
  public boolean mayRecast(Rule rule) {
    return allows(rule)
        && statement.kind() == Statement.Kind.QUERY
        && !writes()
        && !statement.hasTernary()
        && !labelsCountSubqueries
        && hint != Hint.GATHER
        && server.allowsRecasting()
        && statement.settings().stream()
            .allMatch(
                entry -> settings().holdsThroughout(entry) || Server.isHarmless(entry.name()));
  }

  /** What stands in its FROM, and on the right of each of its INs. */
  public static Stream<Relation> relationsOf(BoundSelect select) {
    return Stream.concat(
        select.inputs().stream().map(Input::relation),
        select.memberships().stream().map(Membership::right));
  }

  /** Whether the statement stores its rows, and so has no second try. */
  public boolean writes() {
    return statement.target() != null;
  }

  public TableName nameOf(Target.Named target) {
    return new TableName(
        Objects.requireNonNullElse(target.database(), text.database()), target.table());
  }

  /** Beside a ternary {@code ?}, the number that the vendor driver gives a parameter is unsure. */
  public boolean mayCopy(Span span) {
    return !statement.hasTernary()
        || IntStream.range(span.from(), span.to())
            .noneMatch(token -> text.tokens().kind(token) == TokenKind.QUESTION_MARK);
  }

  /** The table that holds the rows of a Distributed one, where it is known; else the table. */
  public Table stored(Table table) {
    return table.engine() instanceof Engine.Distributed distributed
        ? catalog.table(distributed.local()).orElse(table)
        : table;
  }
}
