package dev.shardwise.lint.fix;

import dev.shardwise.driver.catalog.CatalogException;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.rewriter.Estimate;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The planner, with all that it needs but the statement.
 *
 * @param session the session before any statement of a script has changed it
 */
public record Planning(Catalog catalog, Session session, Options options) {
  public Plan plan(String sql) {
    try {
      return new Rewriter(options).plan(sql, catalog, session);
    } catch (CatalogException e) {
      throw e;
    } catch (RuntimeException e) {
      return new FailedPlan(sql, e);
    }
  }

  /** Empty for all but a query that the planner can read. */
  public Optional<Estimate> estimate(String sql) {
    try {
      return new Rewriter(options).estimate(sql, catalog, session);
    } catch (CatalogException e) {
      throw e;
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }

  /** For a query that has an {@link #estimate}. */
  public List<KeyMatch> matches(String sql) {
    return new Rewriter(options).matches(sql, catalog, session);
  }

  public Plans planEach(List<Variant> variants) {
    Map<Variant, Plan> read = new LinkedHashMap<>();
    Map<Variant, Plan> unparsed = new LinkedHashMap<>();
    for (Variant variant : variants) {
      Plan plan = plan(variant.sql());
      boolean parsed = plan.decisions().stream().noneMatch(d -> d.rule() == Rule.UNPARSED);
      (parsed ? read : unparsed).put(variant, plan);
    }
    // Branches that exclude each other also combine into texts that never run.
    Set<MappedText> seen = new HashSet<>();
    read.keySet().forEach(variant -> seen.addAll(variant.parts()));
    return new Plans(
        read,
        unparsed.entrySet().stream()
            .filter(e -> !seen.containsAll(e.getKey().parts()))
            .findFirst());
  }

  public Planning in(Session other) {
    return new Planning(catalog, other, options);
  }

  public Planning with(Options other) {
    return new Planning(catalog, session, other);
  }

  /** Without those of these rules that can be switched off. */
  public Planning without(Set<Rule> rules) {
    Set<Rule> disabled = new HashSet<>(rules);
    disabled.removeIf(rule -> !rule.optional());
    disabled.addAll(options.disabled());
    return with(options.withDisabled(disabled));
  }

  /** With only the rewrites that can be written into source. */
  public Planning withoutRecasting() {
    return with(options.withoutRecasting());
  }

  public Planning over(Catalog other) {
    return new Planning(other, session, options);
  }

  public Planning withoutOptimisations() {
    return without(EnumSet.allOf(Rule.class));
  }
}
