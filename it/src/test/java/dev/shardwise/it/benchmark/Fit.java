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
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fits the weights of the cost model to the times of several plans for each query. What all plans
 * of a query have in common, such as its expressions, gets a constant of that query's own.
 */
final class Fit {
  private static final int ROUNDS = 300;

  /** A plan that is further off than this has a wrong estimate of its rows, and counts less. */
  private static final double OUTLIER = 0.15;

  /**
   * One plan. Its amounts are in the order of {@link Of}, each scaled so that its weight makes
   * milliseconds of it.
   */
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

  /** Least squares of the relative errors, one weight at a time. None is negative. */
  double[] weights() {
    return weights(byQuery);
  }

  private static double[] weights(List<List<Sample>> queries) {
    double[] weights = inUse();
    for (int round = 0; round < ROUNDS; round++) {
      for (int at = 0; at < weights.length; at++) {
        double slope = 0;
        double curve = 0;
        for (List<Sample> plans : queries) {
          int part = at;
          double constant = mean(plans, plan -> plan.millis() - plan.estimate(weights));
          double usual = mean(plans, plan -> plan.amounts()[part]);
          for (Sample plan : plans) {
            double error = (plan.millis() - plan.estimate(weights) - constant) / plan.millis();
            double trust = Math.min(1, OUTLIER / Math.abs(error));
            double amount = (plan.amounts()[at] - usual) / plan.millis();
            slope += trust * error * amount;
            curve += trust * amount * amount;
          }
        }
        weights[at] = curve == 0 ? weights[at] : Math.max(0, weights[at] + slope / curve);
      }
    }
    return weights;
  }

  /** The quick plans count most, as errors are relative. */
  private static double mean(List<Sample> plans, ToDoubleFunction<Sample> value) {
    return plans.stream()
            .mapToDouble(plan -> value.applyAsDouble(plan) / (plan.millis() * plan.millis()))
            .sum()
        / plans.stream().mapToDouble(plan -> 1 / (plan.millis() * plan.millis())).sum();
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
