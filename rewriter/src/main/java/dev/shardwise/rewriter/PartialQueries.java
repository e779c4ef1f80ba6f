package dev.shardwise.rewriter;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A number of partial queries, as a polynomial in the number of shards.
 *
 * @param terms the coefficients of N, N², N³ and so on
 */
public record PartialQueries(List<Integer> terms) {
  public static final PartialQueries ZERO = new PartialQueries(List.of());
  public static final PartialQueries N = new PartialQueries(List.of(1));

  private static final String SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

  public PartialQueries {
    terms = List.copyOf(terms);
  }

  public PartialQueries plus(PartialQueries other) {
    if (terms.size() < other.terms.size()) {
      return other.plus(this);
    }
    if (other.terms.isEmpty()) {
      return this;
    }
    List<Integer> sum = new ArrayList<>(terms);
    for (int i = 0; i < other.terms.size(); i++) {
      sum.set(i, sum.get(i) + other.terms.get(i));
    }
    return new PartialQueries(sum);
  }

  /** What this costs when every shard does it. */
  public PartialQueries onEveryShard() {
    if (terms.isEmpty()) {
      return this;
    }
    List<Integer> shifted = new ArrayList<>(terms);
    shifted.add(0, 0);
    return new PartialQueries(shifted);
  }

  /** The number of partial queries on that many shards. */
  public long at(int shards) {
    double total = 0;
    for (int i = 0; i < terms.size(); i++) {
      total += terms.get(i) * Math.pow(shards, i + 1);
    }
    return (long) total;
  }

  /** Such as {@code 2N} or {@code N + N²}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" + ").setEmptyValue("0");
    for (int i = 0; i < terms.size(); i++) {
      int factor = terms.get(i);
      if (factor != 0) {
        text.add((factor == 1 ? "" : factor) + "N" + (i == 0 ? "" : superscript(i + 1)));
      }
    }
    return text.toString();
  }

  private static String superscript(int power) {
    return (power > 9 ? superscript(power / 10) : "") + SUPERSCRIPTS.charAt(power % 10);
  }
}
