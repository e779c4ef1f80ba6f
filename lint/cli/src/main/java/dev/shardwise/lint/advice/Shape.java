package dev.shardwise.lint.advice;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Estimate;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * A query that reads Distributed tables, with the price of one run under each layout that has been
 * tried.
 */
final class Shape {
  final Use use;
  final Set<TableName> byLocalName;
  final List<KeyMatch> matches;
  final Price today;

  private final String sql;
  private final Planning planning;
  private final List<TableName> tables;
  private final Set<Rule> rules;
  private final Map<List<Object>, Price> prices = new ConcurrentHashMap<>();

  private Shape(
      Use use, AsAsked asked, Planning planning, List<TableName> tables, Estimate estimate) {
    this.use = use;
    this.sql = asked.sql();
    this.byLocalName = use.isRewrite() ? Set.of() : asked.byLocalName();
    this.planning = planning;
    this.tables = tables;
    this.matches = planning.matches(sql);
    this.today = Price.of(estimate);
    this.rules =
        estimate.plan().decisions().stream().map(Decision::rule).collect(Collectors.toSet());
  }

  /** Empty unless it is a query that can be priced, and reads a Distributed table. */
  static Optional<Shape> of(Use use, Memo catalog, Options options) {
    AsAsked asked = AsAsked.of(use.sql(), use.session().database(), catalog);
    Planning planning =
        new Planning(
            new WhatIf(catalog, Map.of()), AsAsked.withoutPreferGlobal(use.session()), options);
    Set<TableName> read = new HashSet<>();
    Optional<Estimate> estimate =
        planning.over(new WhatIf(catalog, Map.of(), Set.of(), read::add)).estimate(asked.sql());
    List<TableName> tables =
        read.stream()
            .filter(
                name ->
                    catalog
                        .table(name)
                        .filter(t -> t.engine() instanceof Engine.Distributed)
                        .isPresent())
            .sorted(Comparator.comparing(TableName::toString))
            .toList();
    return estimate
        .filter(one -> !tables.isEmpty() && one.millis() > 0)
        .map(one -> new Shape(use, asked, planning, tables, one));
  }

  Price under(WhatIf catalog) {
    if (tables.stream()
        .noneMatch(
            name -> catalog.layouts().containsKey(name) || catalog.strays().contains(name))) {
      return today;
    }
    List<Object> key =
        tables.stream()
            .<Object>map(
                name ->
                    List.of(
                        Optional.ofNullable(catalog.layouts().get(name)),
                        catalog.strays().contains(name)))
            .toList();
    return prices.computeIfAbsent(key, unused -> priced(planning.over(catalog)));
  }

  /** With GLOBAL alone, as the server would plan it. */
  Price withGlobal() {
    return priced(
        planning.with(planning.options().withOnlyFilters().withColocate(Options.Colocate.OFF)));
  }

  private Price priced(Planning how) {
    return how.estimate(sql).map(Price::of).orElse(new Price(today.millis(), today.bytes(), false));
  }

  /** Of all its runs, today. */
  double millis() {
    return use.total(today, today).millis();
  }

  List<TableName> tables() {
    return tables;
  }

  /** Shapes that agree in this gain and lose by much the same keys. */
  Object kind() {
    return List.of(tables, matches, rules);
  }
}
