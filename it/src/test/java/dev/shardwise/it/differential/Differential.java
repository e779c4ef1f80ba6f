package dev.shardwise.it.differential;

import static java.util.stream.Collectors.joining;

import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/** One run: the queries of consecutive seeds, through the driver and on the one-node copy. */
final class Differential {
  private final String server;
  private final boolean forced;
  private final boolean unparsed;
  private final boolean shuffled;
  private final String compatibility;
  private final Map<Long, Verdict> verdicts = new ConcurrentSkipListMap<>();
  private volatile Long outage;

  /**
   * @param forced whether every optimisation is applied wherever it is right
   * @param unparsed whether the unparser writes every SELECT that it can
   * @param shuffled whether whatever can be shuffled is
   * @param compatibility the value of that setting, or empty
   */
  Differential(
      String server, boolean forced, boolean unparsed, boolean shuffled, String compatibility) {
    this.unparsed = unparsed;
    this.shuffled = shuffled;
    this.compatibility = compatibility;
    this.server = server;
    this.forced = forced;
  }

  void run(List<Long> seeds, IntConsumer progress) throws InterruptedException, ExecutionException {
    AtomicInteger next = new AtomicInteger();
    Callable<Void> worker =
        () -> {
          try (Examiner examiner = new Examiner(server);
              Plans plans = new Plans(server)) {
            for (int i = next.getAndIncrement();
                i < seeds.size() && outage == null;
                i = next.getAndIncrement()) {
              long seed = seeds.get(i);
              Verdict verdict =
                  classify(examiner, plans, Generated.of(seed, compatibility, Set.of()));
              if (verdict.kind() != Kind.AGREES && !examiner.serverAnswers()) {
                outage = seed;
                break;
              }
              verdicts.put(seed, verdict);
              progress.accept(i + 1);
            }
          }
          return null;
        };
    Workers.run(worker);
  }

  private Verdict classify(Examiner examiner, Plans plans, Generated query) {
    return unparsed || isInPasses(query)
        ? examiner.classify(sent(query), plan(plans, query))
        : examiner.classify(sent(query), forced);
  }

  private Generated sent(Generated query) {
    return shuffled ? query.shuffled() : query;
  }

  /** The driver would plan so only after the server had run out of memory. */
  private boolean isInPasses(Generated query) {
    return shuffled && query.seed() % 4 == 0;
  }

  private Plan plan(Plans plans, Generated query) {
    Options options = Plans.options(forced || isInPasses(query));
    options = unparsed ? options.withOutput(Options.Output.UNPARSED) : options;
    return plans.checked(sent(query), isInPasses(query) ? options.savingMemory() : options);
  }

  /** For each optimisation, how many of the queries it changes. */
  Map<Rule, Long> changes() throws SQLException {
    try (Plans plans = new Plans(server)) {
      return verdicts.keySet().stream()
          .filter(seed -> verdicts.get(seed).kind() == Kind.AGREES)
          .flatMap(
              seed ->
                  plan(plans, Generated.of(seed, compatibility, Set.of())).decisions().stream()
                      .filter(decision -> decision.rule().optional() && !decision.edits().isEmpty())
                      .map(Decision::rule)
                      .distinct())
          .collect(Collectors.groupingBy(rule -> rule, TreeMap::new, Collectors.counting()));
    }
  }

  /** The seed at which the server stopped answering, and so the run ended. */
  Optional<Long> outage() {
    return Optional.ofNullable(outage);
  }

  int judged() {
    return verdicts.size();
  }

  long count(Kind kind) {
    return seeds(kind).size();
  }

  List<Long> seeds(Kind kind) {
    return verdicts.keySet().stream().filter(seed -> verdicts.get(seed).kind() == kind).toList();
  }

  List<Long> failingSeeds() {
    return verdicts.keySet().stream().filter(seed -> verdicts.get(seed).fails()).toList();
  }

  String summary() {
    return Arrays.stream(Kind.values())
        .map(kind -> "%7d  %s%n".formatted(count(kind), kind.meaning()))
        .collect(joining());
  }

  /**
   * The first failures of each kind and error code, each shrunk, with its seed and what the planner
   * made of it.
   */
  List<String> failures(int most) throws SQLException {
    List<String> reports = new ArrayList<>();
    try (Examiner examiner = new Examiner(server);
        Plans plans = new Plans(server)) {
      Map<String, Integer> shown = new HashMap<>();
      for (long seed : failingSeeds()) {
        Verdict first = verdicts.get(seed);
        if (shown.merge(first.fault(), 1, Integer::sum) > most) {
          continue;
        }
        Generated small =
            Shrinker.shrink(
                Generated.of(seed, compatibility, Set.of()),
                query -> classify(examiner, plans, query).fault().equals(first.fault()));
        Verdict again = classify(examiner, plans, small);
        reports.add(report(sent(small), again.fails() ? again : first, plan(plans, small)));
      }
    }
    return reports;
  }

  private static String report(Generated query, Verdict verdict, Plan plan) {
    String warnings =
        plan.decisions().stream()
            .filter(decision -> !decision.safe())
            .map(Decision::reason)
            .map(reason -> "Not shown to be right: " + reason + "\n")
            .collect(joining());
    return "Seed %d: %s%n%s%nSent: %s%n%s%s%n"
        .formatted(
            query.seed(),
            verdict.kind().meaning(),
            query,
            plan.rewritten() ? plan.sql() : "unchanged",
            warnings,
            verdict.detail());
  }
}
