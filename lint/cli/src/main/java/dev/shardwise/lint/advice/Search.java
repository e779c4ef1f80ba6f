package dev.shardwise.lint.advice;

import dev.shardwise.lint.live.Progress;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes the step that saves most, until none saves enough. So it may miss a better layout. */
final class Search {
  /** The share of the workload's time that a table's move must save. */
  private static final double WORTH_A_MOVE = 0.01;

  /** With fewer rows, skew is chance, and does no harm. */
  private static final long EVEN_FROM_ROWS = 10_000;

  /**
   * A table is small only beside one so many times its size. That one is what the shards share out.
   */
  private static final long SMALLER = 10;

  private final Workload workload;
  private final Movable movable;
  private final Advisor.Limits limits;
  private final Skews skews;
  private final Candidates candidates;
  private final List<TableName> tables;
  private final double moveMillis;
  private final Map<Map.Entry<TableName, Layout>, Double> tooSkewed = new LinkedHashMap<>();

  Search(Workload workload, Movable movable, Advisor.Limits limits, Skews skews) {
    this.workload = workload;
    this.movable = movable;
    this.limits = limits;
    this.skews = skews;
    this.candidates = new Candidates(movable, workload.matches());
    this.tables = workload.tables();
    this.moveMillis = WORTH_A_MOVE * workload.millis(whatIf(Map.of()));
  }

  Map<TableName, Layout> run(Progress progress) {
    Map<TableName, Layout> state = keepingVersionsTogether();
    for (int round = 1; ; round++) {
      List<Map<TableName, Layout>> next = neighbours(state);
      AtomicInteger done = new AtomicInteger();
      String what = "layouts priced, in round " + round;
      double[] scores =
          next.parallelStream()
              .mapToDouble(
                  layouts -> {
                    progress.at(done.getAndIncrement(), next.size(), what);
                    return score(layouts);
                  })
              .toArray();
      double now = score(state);
      // The skew of a key takes a scan of its table, so it is measured last.
      Optional<Map<TableName, Layout>> better =
          IntStream.range(0, next.size())
              .filter(at -> scores[at] < now - moveMillis / 100)
              .boxed()
              .sorted(Comparator.comparingDouble(at -> scores[at]))
              .map(next::get)
              .filter(layouts -> layouts.entrySet().stream().allMatch(this::isEven))
              .findFirst();
      if (better.isEmpty()) {
        return state;
      }
      state = better.get();
    }
  }

  /** The keys that would have been chosen, each with its skew. */
  Map<Map.Entry<TableName, Layout>, Double> tooSkewed() {
    return tooSkewed;
  }

  WhatIf whatIf(Map<TableName, Layout> layouts) {
    Set<TableName> strays =
        layouts.keySet().stream()
            .flatMap(name -> movable.followers(name).stream())
            .collect(Collectors.toSet());
    return new WhatIf(movable.catalog(), layouts, strays, name -> {});
  }

  private double score(Map<TableName, Layout> layouts) {
    return workload.millis(whatIf(layouts)) + moveMillis * layouts.size();
  }

  /** Right rows come before speed, so these keys change whatever that costs. */
  private Map<TableName, Layout> keepingVersionsTogether() {
    Map<TableName, Layout> layouts = new LinkedHashMap<>();
    for (TableName name : tables) {
      if (movable.scattersVersions(name) && movable.local(name) instanceof Engine.Plain local) {
        Table table = movable.table(name);
        List<String> parts =
            local.sortingKey().stream()
                .filter(
                    part ->
                        new ShardingKey(part)
                            .columns().stream()
                                .allMatch(
                                    column ->
                                        table
                                            .column(column)
                                            .filter(c -> !c.type().contains("Nullable"))
                                            .isPresent()))
                .toList();
        Layout layout = new Layout("cityHash64(" + String.join(", ", parts) + ")");
        if (!parts.isEmpty() && movable.allows(name, layout)) {
          layouts.put(name, layout);
        }
      }
    }
    return layouts;
  }

  private List<Map<TableName, Layout>> neighbours(Map<TableName, Layout> state) {
    List<Map<TableName, Layout>> steps = new ArrayList<>(candidates.from(state));
    tables.stream()
        .filter(this::isSmall)
        .forEach(name -> steps.add(Map.of(name, Layout.EVERY_NODE)));
    Set<Map<TableName, Layout>> next = new LinkedHashSet<>();
    for (TableName name : state.keySet()) {
      if (!movable.scattersVersions(name)) {
        Map<TableName, Layout> undone = new LinkedHashMap<>(state);
        undone.remove(name);
        next.add(undone);
      }
    }
    for (Map<TableName, Layout> step : steps) {
      Map<TableName, Layout> layouts = new LinkedHashMap<>(state);
      step.forEach(
          (name, layout) -> {
            if (isAsToday(name, layout)) {
              layouts.remove(name);
            } else if (movable.allows(name, layout)) {
              layouts.put(name, layout);
            }
          });
      next.add(layouts);
    }
    next.remove(state);
    return List.copyOf(next);
  }

  /** Under its own key, a table moves only if it has misplaced rows. */
  private boolean isAsToday(TableName name, Layout layout) {
    return !layout.isCopy()
        && Objects.equals(layout.key(), movable.engine(name).shardingKey())
        && movable.catalog().placement(movable.table(name)).verdict()
            != Placement.Verdict.MISPLACED;
  }

  private boolean isSmall(TableName name) {
    long rows = rows(name);
    return rows > 0
        && rows <= limits.maxCopyRows()
        && workload.readWith(name).anyMatch(other -> rows(other) >= SMALLER * rows);
  }

  /** 0 if that is not known. */
  private long rows(TableName name) {
    return movable.catalog().knownSize(movable.table(name)).map(TableSize::rows).orElse(0L);
  }

  private boolean isEven(Map.Entry<TableName, Layout> one) {
    Table table = movable.table(one.getKey());
    double skew =
        rows(one.getKey()) >= EVEN_FROM_ROWS ? skews.of(table, one.getValue()).orElse(1) : 1;
    if (skew > limits.maxSkew()) {
      tooSkewed.put(Map.entry(one.getKey(), one.getValue()), skew);
    }
    return skew <= limits.maxSkew();
  }
}
