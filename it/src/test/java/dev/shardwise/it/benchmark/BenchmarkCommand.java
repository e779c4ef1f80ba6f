package dev.shardwise.it.benchmark;

import dev.shardwise.testkit.ClusterBuilder;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code bin/benchmark} runs. */
@Command(
    name = "benchmark",
    description = "Times Shardwise against hand-tuned SQL and the server's own switches.",
    footer = "Exits with 1 if Shardwise gets a query wrong or cannot run it.")
public final class BenchmarkCommand implements Callable<Integer> {
  enum Part {
    WORKLOAD,
    VARIANTS,
    ANALYTICS,
    SPELLINGS,
    LARGE,
    SHORT,
    TPCH,
    TPCDS,
    MEMORY,
    GROWTH,
    ADVICE,
    LOG,
    CASES,
    FIT
  }

  private static final List<Integer> GROWTH_SHARDS = List.of(2, 4, 8, 16);

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "PART",
      description =
          "workload, variants, analytics, spellings, large, short, tpch, tpcds, memory, growth, advice, log, cases or fit. Default: all but fit.")
  Set<Part> parts = EnumSet.complementOf(EnumSet.of(Part.FIT));

  @Option(names = "--scale", description = "Multiplies the rows of every table. Default: 1.")
  double scale = 1;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Where the workload's chart goes. Default: ${DEFAULT-VALUE}.")
  Path chart = Path.of("target", "benchmark.svg");

  @Option(
      names = "--network",
      description =
          "Relay what the nodes send one another at 1 Gbit/s, with 0.5 ms of delay each way.")
  boolean network;

  @Option(names = "--plans", description = "Also print the text that Shardwise sent.")
  boolean plans;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final List<String> faults = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new BenchmarkCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws IOException, SQLException, InterruptedException {
    if (!(scale >= 0.001 && scale <= 100)) {
      throw new ParameterException(spec.commandLine(), "--scale must be from 0.001 to 100");
    }
    if (!Set.of(Part.MEMORY, Part.GROWTH, Part.ADVICE, Part.LOG, Part.CASES).containsAll(parts)) {
      try (ShardedCluster cluster = layout().start()) {
        onFourShards(cluster);
      }
    }
    if (parts.contains(Part.MEMORY)) {
      report("Under a limit of 200 MB", LittleMemory.run(scale), "");
    }
    if (parts.contains(Part.GROWTH)) {
      Scores scores = Growth.run(GROWTH_SHARDS, scale, Duration.ofMillis(400));
      report("Growth", scores, Growth.projection(scores, GROWTH_SHARDS));
    }
    if (parts.contains(Part.ADVICE)) {
      try (ShardedCluster cluster = layout().start()) {
        FollowedAdvice followed = FollowedAdvice.run(cluster, scale, Duration.ofSeconds(1));
        faults.addAll(followed.faults());
        System.out.printf(
            "## Advice on a badly sharded TPC-H%n%n%s%n",
            followed.faults().isEmpty() ? followed.report() : "");
      }
    }
    if (parts.contains(Part.LOG)) {
      try (ShardedCluster cluster = layout().start()) {
        System.out.printf("## Advice from a long log%n%n%s%n", LongLog.report(cluster, scale));
      }
    }
    // Last, as its cluster stays up.
    if (parts.contains(Part.CASES)) {
      Scores scores = Acceptance.run();
      System.out.printf("## Cases%n%n%s%n", Acceptance.tally(scores));
      faults.addAll(scores.faults());
    }
    faults.forEach(fault -> System.err.println("Shardwise failed on " + fault));
    return faults.isEmpty() ? 0 : 1;
  }

  private ClusterBuilder layout() {
    ClusterBuilder layout = ShardedCluster.builder().shards(4).user(ShortQueries.NARROW);
    return network ? layout.network(1_000_000_000, Duration.ofNanos(500_000)) : layout;
  }

  private void onFourShards(ShardedCluster cluster) throws IOException, SQLException {
    System.out.printf(
        "ClickHouse %s, 4 shards on %d cores, scale %s, over %s.%n%n",
        cluster.node(1).value("SELECT version()"),
        Runtime.getRuntime().availableProcessors(),
        scale,
        network ? "1 Gbit/s and 0.5 ms" : "loopback");
    if (Stream.of(
            Part.WORKLOAD,
            Part.VARIANTS,
            Part.ANALYTICS,
            Part.SPELLINGS,
            Part.LARGE,
            Part.SHORT,
            Part.FIT)
        .anyMatch(parts::contains)) {
      DataSet.load(cluster, Workload.DATABASE, scale);
    }
    if (parts.contains(Part.WORKLOAD)) {
      Scores scores =
          Workload.run(cluster, "cases.txt", Workload.WITH_ALLOW, Duration.ofSeconds(2));
      report("Workload", scores, scores.summary());
      Files.createDirectories(chart.toAbsolutePath().getParent());
      Files.writeString(chart, Chart.of(scores));
      System.out.printf("The chart is in %s.%n%n", chart);
    }
    if (parts.contains(Part.VARIANTS)) {
      Scores scores =
          Workload.run(cluster, "variants.txt", Workload.WITH_ALLOW, Duration.ofMillis(800));
      report("Variants", scores, scores.summary());
    }
    if (parts.contains(Part.ANALYTICS)) {
      Scores scores =
          Workload.run(cluster, "analytics.txt", Workload.WITHOUT_ALLOW, Duration.ofMillis(1200));
      report("Analytics", scores, scores.summary());
    }
    if (parts.contains(Part.SPELLINGS)) {
      Scores scores =
          Workload.run(cluster, "spellings.txt", Workload.WITHOUT_ALLOW, Duration.ofMillis(600));
      report("Spellings", scores, scores.summary());
    }
    if (parts.contains(Part.LARGE)) {
      Scores joins =
          Workload.run(cluster, "large.txt", Workload.WITHOUT_ALLOW, Duration.ofSeconds(4));
      report("Large joins and groups", joins, joins.summary());
      Scores spellings =
          Workload.run(
              cluster, "large-spellings.txt", Workload.WITHOUT_ALLOW, Duration.ofSeconds(1));
      report("Their other spellings", spellings, spellings.summary());
    }
    for (Tpc tpc : Tpc.values()) {
      boolean wanted = parts.contains(tpc == Tpc.H ? Part.TPCH : Part.TPCDS);
      if (wanted || parts.contains(Part.FIT)) {
        tpc.load(cluster, scale);
      }
      if (wanted) {
        Scores scores = tpc.run(cluster, Duration.ofMillis(400));
        report(tpc.title(), scores, scores.summary());
      }
    }
    if (parts.contains(Part.FIT)) {
      System.out.printf(
          "## Weights%n%n%s%n", new Fit(PlanSamples.ofEveryWorkload(cluster)).report());
    }
    // Last, as it adds rows to the shop.
    if (parts.contains(Part.SHORT)) {
      ShortQueries queries = new ShortQueries(cluster);
      System.out.printf(
          "## Short queries%n%n%s%n%s%n%s%n%s%n",
          queries.oneClient(false),
          queries.pooledClients(),
          queries.oneClient(true),
          queries.poolLess(scale));
    }
  }

  private void report(String title, Scores scores, String conclusion) {
    System.out.printf("## %s%n%n%s%n%s%n", title, scores.details(), conclusion);
    faults.addAll(scores.faults());
    if (plans) {
      scores
          .byQuery()
          .forEach(
              (query, outcomes) -> {
                if (outcomes.get(Contender.SHARDWISE) instanceof Outcome.Right right) {
                  System.out.printf("-- %s%n%s%n%n", query, right.cost().sql());
                }
              });
    }
  }
}
