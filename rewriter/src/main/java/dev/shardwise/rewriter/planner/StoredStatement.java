package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.check.StoredDefinitions;
import dev.shardwise.rewriter.check.UnknownTables;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Limits;
import dev.shardwise.rewriter.distribute.ExchangePlanner;
import dev.shardwise.rewriter.distribute.Optimiser;
import dev.shardwise.rewriter.distribute.StoredQuery;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.StatementPlan;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The plan for a view or a mutation, which is never rewritten: its findings, and the statement that
 * would work in its place.
 */
record StoredStatement(Context context) {
  Plan plan() {
    List<BoundQuery> parts =
        Lists.map(context.parts(), part -> Objects.requireNonNull(part.query()));
    List<Finding> findings =
        new ArrayList<>(
            context.hasInOrJoin() || context.statement().kind() != Statement.Kind.MUTATION
                ? UnknownTables.check(context)
                : List.of());
    List<Change> alternative = List.of();
    switch (context.statement().kind()) {
      case VIEW ->
          findings.addAll(StoredDefinitions.ofView(findingsOf(emit(Draft.of(context).plan()))));
      case REFRESHABLE_VIEW -> {
        // What a refreshable view stores must be right wherever rows lie.
        Emitter.Emitted planned =
            emit(
                Draft.of(
                        context
                            .bound()
                            .context(
                                context
                                    .options()
                                    .withoutOptimisations()
                                    .withColocate(Options.Colocate.OFF)))
                    .plan());
        findings.addAll(StoredDefinitions.ofRefreshableView(context, findingsOf(planned)));
        alternative =
            findingsOf(planned).stream().anyMatch(Finding::isWrong) ? List.of() : planned.changes();
      }
      case MATERIALIZED_VIEW -> findings.addAll(StoredDefinitions.ofMaterializedView(parts.get(0)));
      case MUTATION -> {
        parts.forEach(command -> findings.addAll(StoredDefinitions.ofMutation(command)));
        alternative = onLocalTable(parts.get(0).first().inputs().get(0), findings);
      }
      case QUERY, OTHER ->
          parts.forEach(part -> findings.addAll(StoredDefinitions.ofExpression(part)));
    }
    Set<TableName> assumed =
        context.statement().kind().runsOnEachNode() ? judge(findings) : Set.of();
    if (context.hint() == Hint.MISTYPED) {
      findings.add(Finding.note(Site.STATEMENT, Rule.BAD_HINT, Phrase.HINT_USAGE.of()));
    }
    return ChosenPlan.of(
        context.text().tokens(),
        emit(StatementPlan.of(findings)),
        new Assumptions(
            assumed,
            List.of(),
            context.statement().kind().runsOnEachNode() ? context.copies() : Set.of(),
            Set.of(),
            Double.POSITIVE_INFINITY,
            false),
        alternative);
  }

  /** Returns the tables to validate before it is sent: a mutation cannot be taken back. */
  private Set<TableName> judge(List<Finding> findings) {
    ExchangePlanner planner =
        new ExchangePlanner(
            context,
            new Colocator(context, Map.of()),
            new Limits(context),
            unused -> Optimiser.NONE);
    Set<TableName> assumed = new HashSet<>();
    for (Subplan part : context.parts()) {
      StoredQuery.Judgement judgement = planner.judge(part);
      findings.addAll(judgement.problems());
      assumed.addAll(judgement.assumed());
    }
    Catalog catalog = context.catalog();
    assumed.removeIf(
        name ->
            !catalog.provesPlacement()
                || catalog
                    .table(name)
                    .map(catalog::proof)
                    .filter(PlacementProof::isWhole)
                    .isEmpty());
    return assumed;
  }

  /** No change unless the table is a Distributed one. */
  private List<Change> onLocalTable(Input mutated, List<Finding> findings) {
    Table table = mutated.relation().table();
    if (table == null || !(table.engine() instanceof Engine.Distributed engine)) {
      return List.of();
    }
    Reason reason = Phrase.MUTATES_DISTRIBUTED_TABLE.of(engine.local(), engine.cluster());
    findings.add(Finding.doubt(Site.of(mutated), Rule.DISTRIBUTED_MUTATION, reason));
    TableName local = engine.local();
    Sql name = local.database().isEmpty() ? new Sql().name(local.table()) : Sql.of(local.sql());
    name.add(
        context.statement().onCluster() ? "" : " ON CLUSTER " + Quoting.string(engine.cluster()));
    return List.of(Change.replace(mutated.source().span(), name));
  }

  private Emitter.Emitted emit(StatementPlan plan) {
    return Emitter.emit(context, plan);
  }

  private static List<Finding> findingsOf(Emitter.Emitted emitted) {
    return emitted.attributions().stream().map(Emitter.Attribution::finding).toList();
  }
}
