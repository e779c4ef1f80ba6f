package dev.shardwise.lint.advice;

import dev.shardwise.lint.live.Progress;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shapes that advice is for, and a sample of them that is quick to price. */
final class Workload {
  /** The search prices so many shapes under each candidate. */
  private static final int MOST_SEARCHED = 150;

  /** A plan that can no longer be shown to be right outweighs any gain. */
  private static final double UNSAFE = Double.POSITIVE_INFINITY;

  final List<Shape> shapes;

  /** Each stands for so many runs. */
  private final List<Map.Entry<Shape, Double>> sample;

  Workload(List<Shape> shapes) {
    this.shapes = shapes;
    Map<Object, List<Shape>> kinds =
        shapes.stream()
            .collect(
                Collectors.groupingBy(
                    shape -> shapes.size() <= MOST_SEARCHED ? shape : shape.kind(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    this.sample =
        kinds.values().stream()
            .filter(kind -> millisOf(kind) > 0)
            .sorted(Comparator.comparingDouble(kind -> -millisOf(kind)))
            .limit(MOST_SEARCHED)
            .map(
                kind -> {
                  Shape slowest = Collections.max(kind, Comparator.comparingDouble(Shape::millis));
                  return Map.entry(slowest, millisOf(kind) / slowest.today.millis());
                })
            .toList();
  }

  static List<Shape> shapesOf(List<Use> uses, Memo catalog, Options options, Progress progress) {
    AtomicInteger done = new AtomicInteger();
    return uses.parallelStream()
        .flatMap(
            use -> {
              progress.at(done.getAndIncrement(), uses.size(), "shapes planned");
              return Shape.of(use, catalog, options).stream();
            })
        .toList();
  }

  private static double millisOf(List<Shape> shapes) {
    return shapes.stream().mapToDouble(Shape::millis).sum();
  }

  /** By the sample. */
  double millis(WhatIf catalog) {
    double sum = 0;
    for (Map.Entry<Shape, Double> one : sample) {
      Price price = one.getKey().under(catalog);
      sum += one.getKey().today.safe() && !price.safe() ? UNSAFE : price.millis() * one.getValue();
    }
    return sum;
  }

  /** Of the sample, those of the slowest shapes first. */
  List<KeyMatch> matches() {
    return sample.stream().flatMap(one -> one.getKey().matches.stream()).distinct().toList();
  }

  /** The tables of the sample's shapes that read that one. */
  Stream<TableName> readWith(TableName table) {
    return sample.stream()
        .map(one -> one.getKey().tables())
        .filter(tables -> tables.contains(table))
        .flatMap(List::stream);
  }

  List<TableName> tables() {
    return shapes.stream()
        .flatMap(shape -> shape.tables().stream())
        .distinct()
        .sorted(Comparator.comparing(TableName::toString))
        .toList();
  }
}
