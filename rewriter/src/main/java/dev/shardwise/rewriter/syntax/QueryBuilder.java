package dev.shardwise.rewriter.syntax;

import dev.shardwise.rewriter.syntax.Join.Strictness;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a query from its {@link Layout}, by putting back what each placeholder stands for. */
final class QueryBuilder {
  private static final Grammar<Layout> GRAMMAR =
      new Grammar<>(parser -> Layout.of(parser.Select()));

  private final MaskedQuery masked;
  private final Tokens tokens;
  private int clausesTaken;
  private int tablesTaken;

  private QueryBuilder(MaskedQuery masked, Tokens tokens) {
    this.masked = masked;
    this.tokens = tokens;
  }

  static Query build(MaskedQuery masked, Tokens tokens, Span span) {
    QueryBuilder builder = new QueryBuilder(masked, tokens);
    Layout layout = GRAMMAR.read(masked.text(), offset -> builder.misfit(offset, span));
    List<Query> branches = new ArrayList<>(layout.branches().size());
    for (Layout.Branch branch : layout.branches()) {
      branches.add(
          branch instanceof Layout.Bracketed bracketed
              ? masked.queries.get(bracketed.query())
              : builder.select((Layout.Block) branch));
    }
    builder.requireAllTaken();
    return branches.size() == 1 ? branches.get(0) : setOperation(span, branches, layout.steps());
  }

  private static Query setOperation(
      Span span, List<Query> branches, List<SetOperation.Step> steps) {
    Query query = new SetOperation(span, branches, steps);
    List<Select> selects = query.selects();
    for (Select later : selects.subList(1, selects.size())) {
      later.clauses().inherited.add(0, selects.get(0).clauses());
    }
    return query;
  }

  private Select select(Layout.Block block) {
    MaskedQuery.Items items = masked.items.get(block.items());
    Clauses clauses = items.clauses();
    for (Layout.Cte cte : block.ctes()) {
      MaskedQuery.CteName named = masked.cteNames.get(cte.name());
      clauses.ctes.add(
          new Clauses.Cte(
              named.span(), named.name(), masked.queries.get(cte.query()), cte.plain()));
    }
    clauses.selectKeyword = items.span().from();
    clauses.wherePosition = items.span().to();
    Source from = block.from() == Layout.ABSENT ? null : table(block.from()).source();
    List<Join> joins = from == null ? List.of() : joins(from, block.links(), clauses);
    if (block.prewhere() != Layout.ABSENT) {
      MaskedQuery.Clause prewhere = clause(block.prewhere());
      clauses.prewhere = prewhere.exprs().get(0);
      clauses.prewhereSpan = prewhere.span();
      clauses.wherePosition = prewhere.span().to();
    }
    return new Select(
        items.exprs(),
        from,
        joins,
        single(block.where()),
        list(block.groupBy()),
        single(block.having()),
        clauses);
  }

  private List<Join> joins(Source first, List<Layout.Link> links, Clauses clauses) {
    List<Join> joins = new ArrayList<>(links.size());
    int end = first.span().to();
    for (Layout.Link link : links) {
      if (link instanceof Layout.ArrayLink array) {
        MaskedQuery.Clause arrays = clause(array.arrays());
        clauses.arrayJoins.addAll(arrays.exprs());
        clauses.arrayJoinClauses.add(
            new ArrayJoin(arrays.span(), array.left(), joins.size() + 1, arrays.exprs()));
        end = arrays.span().to();
      } else {
        Join join = join((Layout.TableLink) link);
        joins.add(join);
        end = join.head().end();
      }
    }
    clauses.fromSpan = new Span(first.span().from(), end);
    clauses.wherePosition = Math.max(clauses.wherePosition, end);
    return joins;
  }

  private Join join(Layout.TableLink link) {
    MaskedQuery.Joined table = table(link.table());
    Join.Head head = table.head();
    if (head == null) {
      throw outOfPlace(table.source().span().from() - 1);
    }
    int condition = link.on() == Layout.ABSENT ? link.using() : link.on();
    if (condition != Layout.ABSENT) {
      Span span = masked.clauses.get(condition).span();
      head =
          new Join.Head(
              head.span(),
              head.locality(),
              head.global(),
              head.strictness(),
              head.natural(),
              span,
              span.to());
    }
    Join.Kind kind = link.kind();
    if (kind == null) {
      boolean filters =
          head.strictness() == Strictness.SEMI || head.strictness() == Strictness.ANTI;
      kind = filters ? Join.Kind.LEFT : Join.Kind.INNER;
    }
    return new Join(kind, head, table.source(), single(link.on()), list(link.using()));
  }

  private @Nullable Expr single(int placeholder) {
    return placeholder == Layout.ABSENT ? null : clause(placeholder).exprs().get(0);
  }

  private List<Expr> list(int placeholder) {
    return placeholder == Layout.ABSENT ? List.of() : clause(placeholder).exprs();
  }

  /**
   * JSqlParser allows forms that ClickHouse does not, such as HAVING before GROUP BY, or a second
   * ON. They show as a placeholder that is taken out of turn, or never.
   */
  private MaskedQuery.Clause clause(int placeholder) {
    MaskedQuery.Clause next = masked.clauses.get(clausesTaken);
    if (placeholder != clausesTaken++) {
      throw outOfPlace(next.span().from());
    }
    return next;
  }

  private MaskedQuery.Joined table(int placeholder) {
    MaskedQuery.Joined next = masked.tables.get(tablesTaken);
    if (placeholder != tablesTaken++) {
      throw outOfPlace(next.source().span().from() - 1);
    }
    return next;
  }

  private void requireAllTaken() {
    if (clausesTaken < masked.clauses.size()) {
      throw outOfPlace(masked.clauses.get(clausesTaken).span().from());
    }
    if (tablesTaken < masked.tables.size()) {
      throw outOfPlace(masked.tables.get(tablesTaken).source().span().from() - 1);
    }
  }

  private Unreadable misfit(int offset, Span query) {
    return masked
        .keywordAt(offset)
        .map(this::outOfPlace)
        .orElseGet(
            () -> new Unreadable(query.from(), "the clauses of a SELECT do not fit together"));
  }

  private Unreadable outOfPlace(int keyword) {
    return new Unreadable(keyword, tokens.symbol(keyword) + " is out of place");
  }
}
