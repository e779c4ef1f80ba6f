package dev.shardwise.it.benchmark;

import dev.shardwise.rewriter.cost.Cost.Of;
import dev.shardwise.rewriter.cost.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fits the weights of the cost model to the times of several plans for each query. What all plans
 * of a query have in common, such as its expressions, gets a constant of that query's own.
 */
@SuppressWarnings("EnumOrdinal") // Amounts are vectors.
final class Fit {
  private static final double[] STEPS = {1.5, 1.2, 1.05};
  private static final int ROUNDS = 10;

  /** A weight stays as it is where the times say next to nothing about it. */
  private static final double LEAST_GAIN = 0.02;

  /**
   * One plan. Its amounts are in the order of {@link Of}, each scaled so that its weight makes
   * milliseconds of it.
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or changed.
  record Sample(String query, double[] amounts, double millis) {
    double estimate(double[] weights) {
      return IntStream.range(0, weights.length).mapToDouble(at -> amounts[at] * weights[at]).sum();
    }
  }

  private final List<List<Sample>> byQuery;

  Fit(List<Sample> samples) {
    byQuery =
        samples.stream()
            .collect(Collectors.groupingBy(Sample::query, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(plans -> plans.size() > 1)
            .toList();
  }

  static double[] inUse() {
    return Arrays.stream(Of.values()).mapToDouble(Weights::of).toArray();
  }

  /**
   * Finds the weights under which the times are missed by the least factors, one weight at a time.
   * Factors, since a wrong estimate of rows is as often ten times too high as too low.
   */
  double[] weights() {
    return weights(byQuery);
  }

  private static double[] weights(List<List<Sample>> queries) {
    double[] weights = inUse();
    double least = miss(queries, weights);
    for (double step : STEPS) {
      for (int round = 0; round < ROUNDS; round++) {
        for (int at = 0; at < weights.length; at++) {
          for (double factor : new double[] {step, 1 / step}) {
            double[] other = weights.clone();
            other[at] *= factor;
            double miss = miss(queries, other);
            if (miss < least - LEAST_GAIN) {
              least = miss;
              weights = other;
            }
          }
        }
      }
    }
    return weights;
  }

  private static double miss(List<List<Sample>> queries, double[] weights) {
    double sum = 0;
    for (List<Sample> plans : queries) {
      // The best constant is one that makes some plan's estimate exact, or none.
      sum +=
          plans.stream()
              .mapToDouble(exact -> Math.max(0, exact.millis() - exact.estimate(weights)))
              .map(
                  constant ->
                      plans.stream()
                          .mapToDouble(plan -> (plan.estimate(weights) + constant) / plan.millis())
                          .map(factor -> Math.abs(Math.log(factor)))
                          .sum())
              .min()
              .orElseThrow();
    }
    return sum;
  }

  String report() {
    double[] fitted = weights();
    MarkdownTable parts = new MarkdownTable(List.of("Part", "In use", "Fitted"));
    for (Of what : Of.values()) {
      parts.add(
          List.of(
              what.name().toLowerCase(Locale.ROOT).replace('_', ' '),
              weight(what, Weights.of(what)),
              weight(what, fitted[what.ordinal()])));
    }
    // Each half of the queries is judged by the weights of the other.
    List<double[]> ofOtherHalf =
        IntStream.range(0, 2)
            .mapToObj(
                half ->
                    weights(
                        IntStream.range(0, byQuery.size())
                            .filter(at -> at % 2 != half)
                            .mapToObj(byQuery::get)
                            .toList()))
            .toList();
    MarkdownTable errors =
        new MarkdownTable(
            List.of("Weights", "Median error", "Error of 4 plans in 5", "Chosen over quickest"));
    errors.add(errors("In use", at -> inUse()));
    errors.add(errors("Fitted", at -> fitted));
    errors.add(errors("Fitted to other queries", at -> ofOtherHalf.get(at % 2)));
    return "%d plans of %d queries.%n%n%s%n%s"
        .formatted(byQuery.stream().mapToInt(List::size).sum(), byQuery.size(), parts, errors);
  }

  /**
   * An error is the factor by which a plan's time is missed, given that of the plan that the
   * weights choose.
   */
  private List<String> errors(String name, IntFunction<double[]> weightsOf) {
    List<Double> factors = new ArrayList<>();
    double regret = 0;
    for (int at = 0; at < byQuery.size(); at++) {
      double[] weights = weightsOf.apply(at);
      List<Sample> plans =
          byQuery.get(at).stream()
              .sorted(Comparator.comparingDouble(plan -> plan.estimate(weights)))
              .toList();
      Sample chosen = plans.get(0);
      regret +=
          Math.log(
              chosen.millis() / plans.stream().mapToDouble(Sample::millis).min().orElseThrow());
      plans.stream()
          .skip(1)
          .map(
              plan ->
                  (chosen.millis() + plan.estimate(weights) - chosen.estimate(weights))
                      / plan.millis())
          .forEach(ratio -> factors.add(Math.max(ratio, 1 / ratio)));
    }
    Collections.sort(factors);
    return Stream.concat(
            Stream.of(name),
            Stream.of(
                    factors.get(factors.size() / 2),
                    factors.get(factors.size() * 4 / 5),
                    Math.exp(regret / byQuery.size()))
                .map(factor -> String.format(Locale.ROOT, "%.2fx", factor)))
        .toList();
  }

  private static String weight(Of what, double weight) {
    return Weights.waits(what)
        ? String.format(Locale.ROOT, "%.2f round trips", weight)
        : weight >= 1e5
            ? String.format(Locale.ROOT, "%.1f ms", weight / 1e6)
            : String.format(Locale.ROOT, "%.2f ns", weight);
  }
}
