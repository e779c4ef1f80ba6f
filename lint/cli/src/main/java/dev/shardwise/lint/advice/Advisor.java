package dev.shardwise.lint.advice;

import dev.shardwise.lint.fix.Planning;
import dev.shardwise.lint.live.JoinProbe;
import dev.shardwise.lint.live.Progress;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the advice for a workload. */
public final class Advisor {
  private final Memo catalog;
  private final Options options;
  private final Movable movable;
  private final Skews skews;
  private final Limits limits;

  /**
   * What the user will put up with.
   *
   * @param maxSkew of a new key
   * @param maxCopyRows of a table that every node is to have
   */
  public record Limits(double maxSkew, long maxCopyRows) {}

  /**
   * For one catalog.
   *
   * @param connection to its cluster, or null if it comes from files
   * @param views the materialized views that each table feeds
   */
  public Advisor(
      Planning planning,
      @Nullable Connection connection,
      Map<TableName, List<TableName>> views,
      Limits limits) {
    this.catalog = new Memo(planning.catalog(), connection != null);
    this.options = planning.options();
    this.movable = new Movable(catalog, options, views);
    this.skews = new Skews(catalog, connection);
    this.limits = limits;
  }

  /** {@code allRuns} counts those that the uses leave out, too. */
  public Advice advise(List<Use> uses, long allRuns, Progress progress) {
    Workload workload = new Workload(Workload.shapesOf(uses, catalog, options, progress));
    if (workload.shapes.isEmpty()) {
      throw new InputException(
          "no query that reads a Distributed table was found, so there is nothing to advise on");
    }
    Search search = new Search(workload, movable, limits, skews);
    Map<TableName, Layout> layouts = search.run(progress);
    WhatIf today = search.whatIf(Map.of());
    WhatIf moved = search.whatIf(layouts);
    AtomicInteger done = new AtomicInteger();
    List<Effect> effects =
        workload.shapes.parallelStream()
            .map(
                shape -> {
                  progress.at(
                      done.getAndIncrement(),
                      workload.shapes.size(),
                      "shapes planned under the advice");
                  return effect(shape, moved);
                })
            .sorted(Effect.BY_GAIN)
            .toList();
    List<Advice.Match> matches = matches(workload);
    return new Advice(
        workload.tables().stream()
            .map(name -> ofTable(name, Optional.ofNullable(layouts.get(name)), search))
            .toList(),
        matches.stream()
            .filter(one -> meets(one.key(), moved) && !meets(one.key(), today))
            .toList(),
        matches.stream()
            .filter(one -> meets(one.key(), today) && !meets(one.key(), moved))
            .toList(),
        effects,
        allRuns - Effect.runs(effects));
  }

  private Effect effect(Shape shape, WhatIf moved) {
    Price after = shape.under(moved);
    boolean losesLocalTable =
        shape.byLocalName.stream().map(moved.layouts()::get).anyMatch(Layout.EVERY_NODE::equals);
    boolean losesMatches =
        !shape.byLocalName.isEmpty()
            && shape.matches.stream().anyMatch(match -> separates(match, shape, moved));
    return Effect.of(shape.use, shape.today, after, losesLocalTable || losesMatches);
  }

  private boolean separates(KeyMatch match, Shape shape, WhatIf moved) {
    List<TableName> sides = List.of(match.left(), match.right());
    return sides.stream().anyMatch(shape.byLocalName::contains)
        && sides.stream()
            .anyMatch(name -> moved.layouts().containsKey(name) || moved.strays().contains(name))
        && !liesTogether(match, moved);
  }

  /** Each once, whichever way round it is written. */
  private static List<Advice.Match> matches(Workload workload) {
    Map<KeyMatch, Long> runs = new LinkedHashMap<>();
    for (Shape shape : workload.shapes) {
      shape.matches.stream()
          .map(
              one ->
                  one.left().toString().compareTo(one.right().toString()) <= 0
                      ? one
                      : new KeyMatch(
                          one.right(), one.rightColumns(), one.left(), one.leftColumns()))
          .distinct()
          .forEach(match -> runs.merge(match, shape.use.runs(), Long::sum));
    }
    return runs.entrySet().stream()
        .map(one -> new Advice.Match(one.getKey(), one.getValue()))
        .sorted(
            Comparator.comparingLong((Advice.Match one) -> -one.runs())
                .thenComparing(one -> one.key().toString()))
        .toList();
  }

  private static boolean meets(KeyMatch match, WhatIf layout) {
    return Stream.of(match.left(), match.right())
            .map(layout.layouts()::get)
            .anyMatch(Layout.EVERY_NODE::equals)
        || liesTogether(match, layout);
  }

  private static boolean liesTogether(KeyMatch match, WhatIf layout) {
    return JoinProbe.keysAgree(layout, match)
        && Stream.of(match.left(), match.right())
            .flatMap(name -> layout.table(name).stream())
            .allMatch(table -> layout.placement(table).verdict() == Placement.Verdict.VERIFIED);
  }

  private Advice.OfTable ofTable(TableName name, Optional<Layout> layout, Search search) {
    Table table = movable.table(name);
    List<String> notes = new ArrayList<>();
    movable.pinned(name).ifPresent(why -> notes.add("It stays, because " + why + "."));
    if (movable.scattersVersions(name)) {
      notes.add(
          "Today's key sends the versions of a row to different shards, where they are never merged.");
    }
    if (layout
        .filter(
            one -> Objects.equals(one.key(), movable.engine(name).shardingKey()) && !one.isCopy())
        .isPresent()) {
      notes.add("Its key is right, but some rows lie elsewhere.");
    }
    for (TableName follower : layout.isPresent() ? movable.followers(name) : List.<TableName>of()) {
      notes.add(
          "A materialized view fills "
              + follower
              + " from it, whose new rows would follow the new key.");
    }
    search
        .tooSkewed()
        .forEach(
            (one, skew) -> {
              if (one.getKey().equals(name)) {
                notes.add(
                    String.format(
                        Locale.ROOT,
                        "The key %s would save time, but its skew is %.2f.",
                        one.getValue(),
                        skew));
              }
            });
    return new Advice.OfTable(
        table,
        catalog.knownSize(table).stream().mapToLong(TableSize::rows).findFirst(),
        layout,
        layout.map(one -> skews.of(table, one)).orElse(OptionalDouble.empty()),
        notes);
  }
}
