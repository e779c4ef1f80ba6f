package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.bind.Binder;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Tokens;
import dev.shardwise.rewriter.translate.Normaliser;
import dev.shardwise.rewriter.translate.Translator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One text, lexed, parsed, bound and translated. All its plans start from here. */
public final class BoundStatement {
  private final Statement syntax;
  private final Catalog catalog;
  private final Text text;
  private final Server server;
  private final Hint hint;
  private final List<BoundSelect> selects;
  private final List<WithItem> withItems = new ArrayList<>(0);
  private final List<LookupCall> lookups = new ArrayList<>(0);
  private final List<Subplan> parts;
  private final @Nullable Translator translator;
  private final Normaliser normaliser;
  private final boolean labelsCountSubqueries;
  private final boolean withHidesColumn;

  public BoundStatement(Tokens tokens, Catalog catalog, Session session) {
    this.syntax = Statement.parse(tokens);
    this.catalog = catalog;
    this.text = new Text(tokens, true, session.database());
    this.hint = Hint.in(tokens);
    Settings.Inherited inherited =
        new Settings.Inherited(session.settings(), session.changed(), session.fixed());
    this.server = new Server(new Settings(catalog.version(), inherited, tokens, syntax));
    Binder binder = new Binder(text, catalog, session.temporaryTables(), server);
    List<BoundQuery> queries = Lists.map(syntax.parts(), binder::bind);
    this.selects = binder.selects();
    for (BoundSelect select : selects) {
      withItems.addAll(select.with());
      lookups.addAll(select.lookups());
    }
    this.translator = queries.isEmpty() ? null : new Translator(server, syntax, queries.get(0));
    this.parts = Lists.map(queries, query -> translator().of(query));
    this.normaliser = new Normaliser(selects);
    this.withHidesColumn = Lists.any(selects, BoundSelect::withHidesColumn);
    this.labelsCountSubqueries =
        selects.stream().anyMatch(select -> select.text().own() && SubqueryNumbers.showIn(select));
  }

  public Context context(Options options) {
    return new Context(this, parts, options);
  }

  public Statement syntax() {
    return syntax;
  }

  public Server server() {
    return server;
  }

  public Normaliser normaliser() {
    return normaliser;
  }

  Catalog catalog() {
    return catalog;
  }

  Text text() {
    return text;
  }

  Hint hint() {
    return hint;
  }

  List<BoundSelect> selects() {
    return selects;
  }

  Translator translator() {
    return Objects.requireNonNull(translator);
  }

  boolean labelsCountSubqueries() {
    return labelsCountSubqueries;
  }

  /** The items of every WITH. */
  public Stream<WithItem> withItems() {
    return withItems.stream();
  }

  /** Whether an alias of a WITH hides a column in any SELECT. */
  public boolean withHidesColumn() {
    return withHidesColumn;
  }

  /** The look-ups of every SELECT. */
  public List<LookupCall> lookups() {
    return Collections.unmodifiableList(lookups);
  }

  boolean mayBeRecast() {
    return syntax.kind() == Statement.Kind.QUERY
        && !syntax.hasTernary()
        && !labelsCountSubqueries
        && hint != Hint.GATHER
        && server.allowsRecasting()
        && syntax.settings().stream()
            .allMatch(
                entry ->
                    server.settings().holdsThroughout(entry) || Server.isHarmless(entry.name()));
  }

  /** Whether a plan may have written it. */
  public boolean usesOurNames() {
    Tokens tokens = text.tokens();
    return IntStream.range(0, tokens.size())
        .anyMatch(at -> tokens.kind(at).isName() && OwnNames.includes(tokens.value(at)));
  }

  /** Whether the server takes subqueries that nest so many levels deeper. */
  public boolean mayNestDeeper(int levels) {
    return text.tokens().depth() + levels <= server.settings().limit(Setting.MAX_SUBQUERY_DEPTH);
  }
}
