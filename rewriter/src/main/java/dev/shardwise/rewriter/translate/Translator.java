package dev.shardwise.rewriter.translate;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.ReadSet;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Query;
import dev.shardwise.rewriter.syntax.SetOperation;
import dev.shardwise.rewriter.syntax.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates the queries of one statement, each once. */
public final class Translator {
  private final Server server;
  private final boolean mayUnparse;
  private final Map<BoundQuery, Subplan> subplans = new HashMap<>();
  private final Map<Input, TableRef> tables = new HashMap<>();
  private final BoundQuery statement;
  private @Nullable IdentityHashMap<Scalar, String> subqueryLabels;

  /** {@code first} is the statement's first query. */
  public Translator(Server server, Statement statement, BoundQuery first) {
    this.server = server;
    this.statement = first;
    // Beside a ternary ?, the number that the vendor driver gives a parameter is unsure.
    this.mayUnparse =
        server.takesUnparsedText() && !statement.hasTernary() && !statement.kind().runsOnEachNode();
  }

  public Subplan of(BoundQuery query) {
    Subplan subplan = subplans.get(query);
    if (subplan == null) {
      List<SelectTranslator> branches =
          Lists.map(query.branches(), select -> new SelectTranslator(this, select));
      Rel root = rel(query.written(), new ArrayDeque<>(branches));
      boolean modelled = mayUnparse && branches.stream().allMatch(SelectTranslator::isModelled);
      subplan = Subplan.of(root, query, modelled ? Subplan.Form.WRITTEN : Subplan.Form.OPAQUE);
      subplans.put(query, subplan);
    }
    return subplan;
  }

  /**
   * What reading a table touches that the statement does not name, such as the source of a
   * dictionary.
   */
  public ReadSet reads(Relation relation) {
    Expr nowhere = new Expr.Value(Site.STATEMENT.span());
    return source(
            new TableRef(relation, statement.text(), nowhere, null, () -> Site.STATEMENT, List::of),
            false)
        .reads();
  }

  private static Rel rel(Query query, Deque<SelectTranslator> branches) {
    return query instanceof SetOperation operation
        ? new Rel.SetOp(
            Lists.map(operation.branches(), branch -> rel(branch, branches)), operation.steps())
        : branches.pop().translate();
  }

  TableRef table(BoundSelect select, Input input) {
    return tables.computeIfAbsent(
        input,
        unused ->
            new TableRef(
                input.relation(),
                select.text(),
                input.source().target(),
                input,
                () -> Site.of(input),
                () -> select.columnsRead(input)));
  }

  Rel.Source source(BoundSelect select, Input input) {
    return source(
        table(select, input),
        input.source().isFinal() && !server.ignoresFinal(input.index(), select.inputs().size()));
  }

  /** The right side of an IN, or a scalar subquery. */
  Rel.Source operand(Relation relation, Text text, Expr written, Site site) {
    return source(
        new TableRef(
            relation,
            text,
            written,
            null,
            () -> site,
            () -> server.nameRules().starOver(relation.table())),
        false);
  }

  private Rel.Source source(TableRef ref, boolean isFinal) {
    Relation relation = ref.relation();
    BoundQuery query = relation.query();
    if (query == null) {
      return new Rel.Scan(ref, relation, isFinal);
    }
    Rel.Derived.Form form =
        !(relation instanceof Relation.Subquery subquery)
            ? Rel.Derived.Form.BY_NAME
            : subquery.inViewFunction()
                ? Rel.Derived.Form.VIEW_FUNCTION
                : Rel.Derived.Form.IN_BRACKETS;
    return new Rel.Derived(ref, of(query), form, List.of());
  }

  /** How a label shows that subquery, or null if that is not known. */
  @Nullable String labelOf(Scalar subquery) {
    if (subqueryLabels == null) {
      subqueryLabels = SubqueryNumbers.of(statement);
    }
    return subqueryLabels.get(subquery);
  }
}
