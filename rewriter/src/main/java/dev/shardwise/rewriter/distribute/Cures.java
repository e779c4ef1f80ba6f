package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a planned SELECT needs wherever it runs. */
final class Cures {
  private Cures() {}

  static Pipeline apply(Context context, Pipeline plan) {
    BoundSelect select = plan.select();
    Chain chain = plan.chain();
    if (chain == null || !select.query().reach().readsShards()) {
      return labelledFunctions(plan);
    }
    Hazards hazards = Hazards.of(context, chain);
    Reason fault = hazards.of(Step.RUN_AT_ALL, Trait.STATEMENT_JOINS, context.hasInOrJoin());
    Pipeline cured =
        context.hasInOrJoin()
            ? lookedUp(context, labelledFunctions(plan))
            : labelledFunctions(plan);
    if (fault != null) {
      Reason reason = Phrase.NO_WAY_ROUND.of(fault);
      cured =
          cured.noting(
              List.of(Finding.wrong(Site.of(select, "SELECT"), Rule.SERVER_HAZARD, reason)));
    }
    return context.hasInOrJoin() || plan.summary().edits()
        ? filteredLate(guarded(context, keyed(cured, hazards), hazards), hazards)
        : cured;
  }

  private static Pipeline lookedUp(Context context, Pipeline plan) {
    BoundSelect select = plan.select();
    Relation first = select.inputs().get(0).relation();
    Table split =
        first instanceof Relation.Sharded
            ? null
            : Shards.of(context, Stream.of(first)).lookups().split(select.lookups());
    return split == null
        ? plan
        : plan.noting(
            List.of(
                Finding.doubt(
                    Site.of(select, "SELECT"),
                    Rule.LOCAL_DICTIONARY,
                    Phrase.LOOKUP_OF_ONE_NODE.of(split.name()))));
  }

  /** Comes before the optimiser, whose DISTINCT needs labels that differ. */
  static Pipeline relabelled(Context context, Pipeline plan) {
    Chain chain = plan.chain();
    if (chain == null
        || plan.semiJoins().isEmpty()
        || !plan.select().query().reach().readsShards()) {
      return plan;
    }
    Hazards hazards = Hazards.of(context, chain);
    return plan.withSemiJoins(
        plan.semiJoins().stream().map(in -> relabelled(in, hazards)).toList());
  }

  private static Operator.SemiJoin relabelled(Operator.SemiJoin in, Hazards hazards) {
    Reason fault = in.isGlobal() ? hazards.of(Step.SEND_OPERAND_LABELS, in.in()) : null;
    if (fault == null) {
      return in;
    }
    Finding finding =
        Finding.edit(
                Site.of(in.in()),
                Strategy.KEEP,
                Rule.SERVER_HAZARD,
                Phrase.COLUMNS_RELABELLED.of(fault))
            .wrongAsWritten(Hazards.isSilent(fault));
    Operator.SemiJoin cured = in.with(Operator.SemiJoin.Option.RELABELLED);
    return in.global() == Operator.Global.WITH ? cured : cured.instead(finding);
  }

  private static Pipeline keyed(Pipeline plan, Hazards hazards) {
    Pipeline cured = plan;
    for (Operator.Join join : plan.joins()) {
      JoinStep step = join.step();
      Reason fault = step.readsOnlyAKeptSide() ? hazards.of(Step.JOIN_WITHOUT_KEY) : null;
      String left = fault == null ? null : ownQualifier(plan, plan.sides().get(0).input());
      String right = fault == null ? null : ownQualifier(plan, step.right());
      if (fault != null && left != null && right != null) {
        Reason reason = Phrase.KEY_ADDED.of(fault);
        cured =
            cured
                .adding(List.of(new Pipeline.ConstantKey(step, left, right)))
                .noting(
                    List.of(
                        Finding.edit(Site.of(step), Strategy.KEEP, Rule.SERVER_HAZARD, reason)));
      }
    }
    return cured;
  }

  /** The table's qualifier, unless another table answers to it too. */
  private static @Nullable String ownQualifier(Pipeline plan, Input input) {
    String name = plan.naming().qualifier(input);
    return name != null
            && plan.select().inputs().stream()
                .filter(other -> !other.equals(input))
                .noneMatch(
                    other ->
                        name.equals(plan.naming().qualifier(other))
                            || name.equals(other.tableName()))
        ? name
        : null;
  }

  private static Pipeline filteredLate(Pipeline plan, Hazards hazards) {
    Reason fault = hazards.of(Step.LEAVE_EQUALITIES_BARE);
    if (fault == null) {
      return plan;
    }
    BoundSelect select = plan.select();
    Reason reason = Phrase.EQUALITY_KEPT_LATE.of(fault);
    // A guard's if hides its condition already.
    List<Pipeline.LateFilter> filters =
        CrossJoins.keysInWhere(select).stream()
            .filter(
                key ->
                    plan.additions().stream()
                        .noneMatch(
                            one ->
                                one instanceof Pipeline.Guard guard
                                    && guard.condition().equals(key)))
            .map(Pipeline.LateFilter::new)
            .toList();
    return filters.isEmpty()
        ? plan
        : plan.adding(filters)
            .noting(
                List.of(Finding.edit(whereOf(select), Strategy.KEEP, Rule.SERVER_HAZARD, reason)));
  }

  private static Site whereOf(BoundSelect select) {
    return new Site(Span.of(select.written().clauses().wherePosition()), "WHERE");
  }

  /** One table that is read as it stands keeps WHERE in one piece. */
  private static Pipeline guarded(Context context, Pipeline plan, Hazards hazards) {
    BoundSelect select = plan.select();
    boolean inOnePiece =
        plan.joins().isEmpty()
            && plan.sides().stream()
                .allMatch(
                    side -> side.envelope() == null && side.input().relation().query() == null);
    if (inOnePiece
        || context.server().cachesOnlyDeterministicQueries()
        || (select.text().own()
            ? !context.mayCopy(select.written().span())
            : !select.hasInOrJoin())) {
      return plan;
    }
    List<Pipeline.Guard> guards = Totality.guards(select);
    Reason fault = guards.isEmpty() ? null : hazards.of(Step.TRUST_ORDER_OF_CONDITIONS);
    if (fault == null) {
      return plan;
    }
    Reason reason = Phrase.GUARD_REPEATED.of(fault);
    return plan.adding(guards)
        .noting(List.of(Finding.edit(whereOf(select), Strategy.KEEP, Rule.SERVER_HAZARD, reason)));
  }

  /** A SQL function that is written out no longer has its name in a label. */
  private static Pipeline labelledFunctions(Pipeline plan) {
    BoundSelect select = plan.select();
    Stream<Scalar> changed =
        Stream.concat(
            plan.semiJoins().stream()
                .filter(in -> !in.in().text().equals(select.text()) && in.right().summary().edits())
                .map(Operator.SemiJoin::in),
            select.subqueries().stream()
                .filter(one -> !one.query().text().equals(select.text()))
                .filter(
                    one ->
                        Objects.requireNonNull(plan.subqueries().get(one.query()))
                            .summary()
                            .edits()));
    Reason reason = Phrase.FUNCTION_IN_LABEL.of();
    return select.hasInOrJoin() || !select.subqueries().isEmpty()
        ? changed.anyMatch(select::showsInLabel)
            ? plan.noting(
                List.of(Finding.wrong(Site.of(select, "SELECT"), Rule.NO_SAFE_PLAN, reason)))
            : plan
        : plan;
  }
}
