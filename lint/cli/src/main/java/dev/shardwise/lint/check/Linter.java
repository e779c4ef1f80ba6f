package dev.shardwise.lint.check;

import dev.shardwise.lint.fix.Fix;
import dev.shardwise.lint.fix.Fixer;
import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.fix.Proposal;
import dev.shardwise.lint.source.Placeholders;
import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Sources;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what is wrong in a set of files, and how to fix it. */
public final class Linter {
  /** A fix can bring out a further one. */
  private static final int MAX_PASSES = 4;

  private final Planning planning;
  private final Profile profile;
  private final Set<Rule> hidden;
  private final Placeholders placeholders;
  private final Moments moments;
  private boolean hasReadStatement;

  /**
   * What fixing would leave.
   *
   * @param texts the new text of each file that changes
   * @param before the findings in the files as they were
   */
  public record Fixed(Map<SourceFile, String> texts, List<Finding> before, List<Finding> after) {}

  private record State(List<SourceFile> files, List<Finding> findings) {
    boolean hasFixes() {
      return findings.stream().anyMatch(finding -> finding.fix().exists());
    }
  }

  private record Spot(SourceFile file, int offset, Rule rule) {}

  /**
   * For one run.
   *
   * @param hidden rules whose findings are not reported
   * @param macros values for the placeholders in the statements
   */
  public Linter(Planning planning, Profile profile, Set<Rule> hidden, Map<String, String> macros) {
    this.planning = profile.planning(planning);
    this.profile = profile;
    this.hidden = hidden;
    this.placeholders = Placeholders.of(macros, name -> planning.catalog().table(name).isPresent());
    this.moments = new Moments(planning.catalog());
  }

  /** Whether any check so far has parsed a statement. */
  public boolean hasReadStatement() {
    return hasReadStatement;
  }

  /** In the order of files and lines; text that several statements share is reported once. */
  public List<Finding> check(List<SourceFile> files, Problems problems) {
    Sources sources = Sources.of(files, placeholders, problems);
    Suppressions suppressions = new Suppressions(hidden, sources.directives());
    Map<Query, Catalog> migrations = moments.of(sources.queries());
    List<QueryCheck> checks =
        sources.queries().parallelStream()
            .map(
                query ->
                    new QueryCheck(
                        query,
                        planning.over(migrations.getOrDefault(query, planning.catalog())),
                        profile,
                        suppressions))
            .filter(QueryCheck::isStatement)
            .toList();
    hasReadStatement |= checks.stream().anyMatch(QueryCheck::isRead);

    Map<Query, Proposal> proposals = new HashMap<>();
    checks.forEach(check -> check.proposal().ifPresent(wish -> proposals.put(check.query(), wish)));
    Map<Query, Fix> fixes =
        Fixer.fixes(proposals, checks.stream().map(QueryCheck::query).toList(), sources.pinned());

    List<Finding> findings = new ArrayList<>(suppressions.complaints());
    sources.unread().forEach(u -> findings.add(Finding.of(u.place(), Rule.UNPARSED, u.reason())));
    TableDesign design = new TableDesign(planning.catalog());
    checks.forEach(check -> check.addDefinitionTo(design, migrations.containsKey(check.query())));
    findings.addAll(design.findings());
    findings.removeIf(finding -> suppressions.at(finding.place()).contains(finding.rule()));
    for (QueryCheck check : checks) {
      Fix fix = fixes.getOrDefault(check.query(), Fix.NONE);
      check.findings().forEach(finding -> findings.add(finding.with(fix)));
    }
    Map<Spot, Finding> distinct = new HashMap<>();
    for (Finding finding : findings) {
      distinct.merge(
          new Spot(finding.place().file(), finding.place().start(), finding.rule()),
          finding,
          Linter::merged);
    }
    return distinct.values().stream().sorted(Finding.IN_ORDER).toList();
  }

  /** Fixes the texts in memory, and checks them again. */
  public Fixed fix(List<SourceFile> files, Problems problems) {
    List<Finding> before = check(files, problems);
    State first = new State(files, before);
    State last = first;
    for (int pass = 0; pass < MAX_PASSES && last.hasFixes(); pass++) {
      last = next(last, problems);
    }
    if (last.hasFixes()) {
      // Some fix does not clear its finding, and further passes have only piled it on itself.
      last = next(first, problems);
    }
    Map<SourceFile, String> changed = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      if (!files.get(i).text().equals(last.files.get(i).text())) {
        changed.put(files.get(i), last.files.get(i).text());
      }
    }
    return new Fixed(changed, before, last.findings);
  }

  private State next(State state, Problems known) {
    List<SourceFile> fixed =
        withTexts(state.files, Fix.apply(state.findings.stream().map(Finding::fix).toList()));
    Problems again = new Problems();
    List<Finding> findings = check(fixed, again);
    Set<String> expected = Set.copyOf(known.messages());
    for (String message : again.messages()) {
      if (!expected.contains(message)) {
        throw new InputException("nothing is fixed, since a fix would leave " + message);
      }
    }
    return new State(fixed, findings);
  }

  /** The files, with these texts in place of their own. */
  public static List<SourceFile> withTexts(List<SourceFile> files, Map<SourceFile, String> texts) {
    return files.stream()
        .map(file -> texts.containsKey(file) ? file.withText(texts.get(file)) : file)
        .toList();
  }

  /** Two statements share the text of this finding, so neither's fix may be written alone. */
  private static Finding merged(Finding first, Finding second) {
    return first.fix().equals(second.fix()) ? first : first.with(first.fix().plus(second.fix()));
  }
}
