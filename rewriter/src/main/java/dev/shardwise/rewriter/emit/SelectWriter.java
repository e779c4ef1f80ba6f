package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.unparse.SqlWords;
import dev.shardwise.rewriter.unparse.Unparser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the plan of one SELECT as edits to the user's text. */
final class SelectWriter {
  private final Emitter emitter;
  private final Block plan;
  private final BoundSelect select;
  private final ScalarWriter scalars;
  private final Unparser unparser;
  private final List<Change> own = new ArrayList<>(0);

  SelectWriter(Emitter emitter, Block plan) {
    this.emitter = emitter;
    this.plan = plan;
    this.select = Objects.requireNonNull(plan.written());
    this.scalars = ScalarWriter.inPlace(emitter, plan);
    this.unparser = new Unparser(new Leaves(emitter));
  }

  void write(List<Change> changes) {
    new WithWriter(emitter, select).write(changes);
    boolean reordered = plan.isReordered();
    boolean prewhereMoves =
        Lists.any(
            plan.tables(),
            table -> Block.prewhereOf(table) != null && !Block.wrappers(table).isEmpty());
    for (Place place : Place.values()) {
      if (!(place == Place.ON && reordered) && !(place == Place.PREWHERE && prewhereMoves)) {
        select.in(place).forEach(root -> scalars.write(root, changes));
      }
    }
    own.addAll(scalars.respelled());
    List<TableWriter> tables = new ArrayList<>();
    plan.tables()
        .forEach(
            unused -> tables.add(new TableWriter(emitter, plan, tables.size(), scalars, unparser)));
    List<List<Change>> ofTables = Lists.map(tables, TableWriter::write);
    tables.forEach(table -> changes.addAll(table.outside()));
    JoinSpelling joins = new JoinSpelling(plan, select, scalars);
    if (reordered) {
      own.add(joins.reordered(ofTables));
      changes.add(own.get(own.size() - 1));
    } else {
      ofTables.forEach(changes::addAll);
    }
    List<Change> reductions = addedConditions();
    changes.addAll(reductions);
    own.addAll(reductions);
    claimTables(tables, joins, changes);
    List<Change> additions = additions();
    changes.addAll(additions);
    own.addAll(additions);
    for (Finding finding : plan.choice().findings()) {
      emitter.claim(finding, own, emitter.settings.in(select, finding.settings(), changes));
    }
  }

  /** What the SELECT as a whole needs, such as new names, belongs to each finding that edits it. */
  private void claimTables(List<TableWriter> tables, JoinSpelling joins, List<Change> changes) {
    for (int position = 0; position < tables.size() && !plan.runsOnShards(); position++) {
      List<Rel.Project> wrappers = Block.wrappers(plan.tables().get(position));
      if (!wrappers.isEmpty() && (position == 0 || wrappers.get(0).input() instanceof Rel.Limit)) {
        own.addAll(tables.get(position).own());
      }
    }
    for (int position = 0; position < tables.size(); position++) {
      List<Change> keywords =
          position == 0 || plan.isReordered()
              ? List.of()
              : joins.keywords(position - 1, emitter.isInView());
      changes.addAll(keywords);
      emitter.claim(
          Lists.concat(
              position == 0 ? List.of() : plan.joins().get(position - 1).choice().findings(),
              plan.source(position).findings()),
          Lists.concat(Lists.concat(own, tables.get(position).own()), keywords));
    }
    for (Expression.Subquery in : own.isEmpty() ? List.<Expression.Subquery>of() : plan.ins()) {
      if (in.ref().isWrittenIn(plan)) {
        emitter.claim(in.choice().findings(), own);
      }
    }
  }

  /** Those of WHERE that come after the user's. */
  private List<Change> addedConditions() {
    List<Change> changes = new ArrayList<>(0);
    for (Expression condition :
        plan.where().subList(select.filters().size(), plan.where().size())) {
      Map<TableRef, String> first = Map.of(plan.source(0).subject(), qualifier(0));
      changes.addAll(WhereWriter.adding(select, unparser.over(first).condition(condition)));
    }
    return changes;
  }

  private String qualifier(int position) {
    return Objects.requireNonNull(
        plan.root().origin().naming().qualifier(EditForm.input(plan.source(position))));
  }

  private List<Change> additions() {
    List<Change> changes = new ArrayList<>(0);
    if (plan.has(Rel.Distinct.class) && !select.has(Feature.DISTINCT)) {
      changes.add(
          Change.after(
              Span.of(select.written().clauses().selectKeyword()),
              Layer.WORD,
              Sql.of(" DISTINCT")));
    }
    if (plan.choice().has(Option.IDLE_LIMIT)) {
      Span limitBy = Objects.requireNonNull(select.written().clauses().spanOf(Place.LIMIT_BY));
      changes.add(Change.after(limitBy, Layer.CLAUSE, Sql.of(SqlWords.IDLE_LIMIT)));
    }
    for (int at :
        plan.choice().has(Option.RELABELLED)
            ? select.itemsThatMayRepeatALabel()
            : List.<Integer>of()) {
      changes.add(
          Change.after(
              select.written().items().get(at).span(),
              Layer.CLAUSE,
              Sql.of(" AS ").name(OwnNames.PREFIX + at)));
    }
    for (int at = 0; at < plan.where().size(); at++) {
      if (plan.where().get(at) instanceof Expression.Guarded guarded) {
        emitter.noteMovedSubquery();
        List<Scalar> written = select.filters();
        around(
            written.get(at).written().span(),
            SqlWords.guardOpening(
                Lists.map(
                    guarded.guards(),
                    guard -> scalars.copy(written.get(Lists.indexOf(plan.where(), guard))))),
            SqlWords.guardClosing(guarded),
            changes);
      }
    }
    for (int index = 0; index < plan.joins().size(); index++) {
      Rel.Join join = plan.joins().get(index);
      if (join.choice().has(Option.CONSTANT_KEY)) {
        Span on =
            Objects.requireNonNull(
                Objects.requireNonNull(join.written()).written().head().condition());
        around(
            new Span(on.from() + 1, on.to()),
            Sql.of("("),
            Sql.of(") AND ").add(SqlWords.constantKey(qualifier(0), qualifier(index + 1))),
            changes);
      }
    }
    return changes;
  }

  private static void around(Span span, Sql before, Sql after, List<Change> changes) {
    changes.add(Change.before(span, Layer.GUARD, before));
    changes.add(Change.after(span, Layer.GUARD, after));
  }
}
