package dev.shardwise.lint.check;

import dev.shardwise.lint.fix.EditMapper;
import dev.shardwise.lint.fix.Fix;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.fix.Plans;
import dev.shardwise.lint.fix.Proposal;
import dev.shardwise.lint.fix.SourcePlan;
import dev.shardwise.lint.fix.SourcePlanner;
import dev.shardwise.lint.schema.Definition;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Hints;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The findings of one query, over the variants that stand for it. */
final class QueryCheck {
  private final Query query;
  private final Profile profile;
  private final Suppressions suppressions;
  private final Set<Rule> ignored;
  private final Planning planning;
  private final SourcePlanner sourcePlanner;
  private final Optional<Proposal> proposal;
  private final List<Finding> findings = new ArrayList<>();
  private final boolean isStatement;
  private final boolean isRead;
  private final Optional<Variant> creation;
  private boolean editIsSuppressed;

  QueryCheck(Query query, Planning initial, Profile profile, Suppressions suppressions) {
    this.query = query;
    this.profile = profile;
    this.suppressions = suppressions;
    this.ignored = suppressions.at(query.place());
    Query.Samples samples = query.samples();
    samples.variants().forEach(this::readComments);
    this.sourcePlanner = new SourcePlanner(query);
    this.planning = initial.in(query.session(initial.session())).without(ignored);

    Plans plans = planning.planEach(samples.variants());
    this.isStatement = !query.mayBeIncomplete() || plans.unread().isEmpty();
    this.isRead =
        isStatement
            && plans.read().keySet().stream().anyMatch(one -> Rewriter.mayNeedPlanning(one.sql()));
    this.creation =
        samples.variants().stream().findFirst().filter(one -> Definition.mayBeIn(one.sql()));
    if (isStatement) {
      plans.read().forEach(this::addFindings);
      plans.unread().ifPresent(unread -> addFindings(unread.getKey(), unread.getValue()));
    }
    this.proposal =
        wantsFix()
            ? Optional.of(new Proposal(query, planning, sourcePlanner, samples, plans))
            : Optional.empty();
  }

  /** False for a constant that is only the beginning of other statements. */
  boolean isStatement() {
    return isStatement;
  }

  /** Whether it is more than a SET or the like, and some text of it could be parsed. */
  boolean isRead() {
    return isRead;
  }

  void addDefinitionTo(TableDesign design, boolean isMigration) {
    creation.ifPresent(
        variant -> design.read(variant, planning.session().database(), isMigration, ignored));
  }

  Query query() {
    return query;
  }

  Optional<Proposal> proposal() {
    return proposal;
  }

  List<Finding> findings() {
    return findings;
  }

  /** A statement's edits are right only together, so suppressing one holds back all. */
  private boolean wantsFix() {
    return !editIsSuppressed && findings.stream().anyMatch(f -> f.suggestion().isPresent());
  }

  private void readComments(Variant variant) {
    String sql = variant.sql();
    if (sql.indexOf(':') < 0) {
      return;
    }
    for (Lexer scanner = new Lexer(sql); scanner.nextOrComment() != TokenKind.END; ) {
      String hint =
          scanner.kind() == TokenKind.COMMENT
              ? Hints.in(sql, scanner.start(), scanner.end())
              : null;
      Optional<Suppression> suppression = Optional.ofNullable(hint).flatMap(Suppression::of);
      if (suppression.isPresent()) {
        ignored.addAll(suppression.get().rules());
        suppression
            .get()
            .complaint(variant.place(scanner.start(), scanner.end()))
            .ifPresent(findings::add);
      }
    }
  }

  private void addFindings(Variant variant, Plan plan) {
    // Under the driver, no fix is written or suggested.
    SourcePlan inSource =
        profile == Profile.DRIVER
            ? new SourcePlan.AsPlanned(plan)
            : sourcePlanner.of(variant, plan, planning);
    String shape = null;
    Optional<String> rewritten = Optional.empty();
    for (Decision decision : plan.decisions()) {
      if (decision.rule().severity() == Severity.NONE || profile.mends(decision, plan)) {
        continue;
      }
      Place place = variant.place(decision.start(), decision.end());
      boolean edits = profile == Profile.PLAIN && isRewritten(decision, plan);
      if (ignored.contains(decision.rule()) || suppressions.at(place).contains(decision.rule())) {
        editIsSuppressed |= edits;
        continue;
      }
      if (shape == null) {
        shape = Tokens.of(variant.masks().sql()).shape();
        rewritten =
            inSource.plan().filter(Plan::rewritten).map(p -> EditMapper.rewritten(variant, p));
      }
      String message =
          variant.masks().unmask(decision.reason())
              + (edits ? inSource.remark(decision) : "")
              + plan.alternative()
                  .filter(other -> !decision.safe())
                  .map(other -> " This statement works: " + variant.masks().unmask(other).strip())
                  .orElse("");
      boolean mended = edits && inSource.mends(decision);
      findings.add(
          new Finding(
              place,
              decision,
              profile.severity(decision),
              message,
              shape,
              mended ? rewritten : Optional.empty(),
              Fix.NONE));
    }
  }

  /** A colocated IN over a CTE has no edit of its own: the local table stands in the CTE. */
  private static boolean isRewritten(Decision decision, Plan plan) {
    return !decision.edits().isEmpty()
        || (plan.rewritten()
            && decision.strategy() == Strategy.COLOCATE
            && decision.safe()
            && !decision.rule().optional());
  }
}
