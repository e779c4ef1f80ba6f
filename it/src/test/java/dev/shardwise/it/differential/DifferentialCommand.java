package dev.shardwise.it.differential;

import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.it.planner.Annex;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What {@code bin/differential} runs. */
@Command(
    name = "differential",
    description = "Compares generated queries through Shardwise with a one-node copy.",
    footer = "Exits with 1 if an answer is wrong, or only the cluster gives an error.")
public final class DifferentialCommand implements Callable<Integer> {
  private static final int PROGRESS_EVERY = 1000;

  @Spec CommandSpec spec;

  @Option(
      names = "--count",
      paramLabel = "COUNT",
      description = "How many queries. Default: 20000, or 1000 with --arrivals.")
  Integer wanted;

  @Option(names = "--seed", description = "The first query's seed; the next counts on. Default: 1.")
  long seed = 1;

  @Option(names = "--only", split = ",", paramLabel = "SEED", description = "Run just these seeds.")
  List<Long> only;

  @Option(names = "--optimise", description = "Force every optimisation on, whatever the sizes.")
  boolean forced;

  @Option(names = "--unparse", description = "Have the unparser write every SELECT that it can.")
  boolean unparsed;

  @Option(
      names = "--shuffle",
      description = "Shuffle whatever can be, and join every fourth query in passes.")
  boolean shuffled;

  @Option(
      names = "--shrink",
      description = "How many failures of each kind to shrink and print. Default: 2.")
  int shrink = 2;

  @Option(
      names = "--compatibility",
      paramLabel = "VERSION",
      description = "Run the queries with the defaults of that version, such as 24.8.")
  String compatibility = "";

  @Option(
      names = "--arrivals",
      description = "Run joins from a table that grows meanwhile instead.")
  boolean arrivals;

  @Option(
      names = "--sweep",
      arity = "0..1",
      fallbackValue = "",
      paramLabel = "REGEX",
      description = "Run a few statements under each setting instead, or under those that match.")
  Pattern sweep;

  @Option(
      names = "--with",
      paramLabel = "NAME=VALUE",
      description = "A setting that holds throughout a sweep, such as readonly=1.")
  Map<String, String> always = new TreeMap<>();

  @Option(names = "--print", description = "Print the queries, and run nothing.")
  boolean print;

  @Option(
      names = "--decisions",
      paramLabel = "FILE",
      description = "Write the planner's decisions for each query to that file, and run none.")
  Path decisions;

  @Option(
      names = "--server",
      paramLabel = "HOST:PORT",
      description = "Node 1 of a cluster that has the fixture and the annex. Default: start one.")
  String server;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new DifferentialCommand()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    int count = wanted != null ? wanted : arrivals ? 1_000 : 20_000;
    if (count < 1 || shrink < 0) {
      throw new ParameterException(
          spec.commandLine(), "--count must be at least 1, and --shrink at least 0");
    }
    List<Long> seeds = only != null ? only : LongStream.range(seed, seed + count).boxed().toList();
    if (print) {
      seeds.forEach(
          each ->
              System.out.printf(
                  "Seed %d: %s%n", each, Generated.of(each, compatibility, Set.of())));
      return 0;
    }
    String address = server == null ? Annex.server() : server;
    if (decisions != null) {
      try (Writer out = Files.newBufferedWriter(decisions)) {
        DecisionLog.write(address, seeds, forced, compatibility, out);
      }
      return 0;
    }
    if (sweep != null) {
      return sweep(address);
    }
    return arrivals ? arrivals(address, seeds) : compare(address, seeds);
  }

  private int sweep(String address) throws Exception {
    Sweep run = new Sweep(address, always);
    List<String> trials = run.trials().stream().filter(sweep.asPredicate()).toList();
    if (trials.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "No setting matches " + sweep);
    }
    run.run(
        trials,
        done -> {
          if (done % 100 == 0) {
            System.err.printf("%d of %d, %d failing%n", done, trials.size(), run.failures().size());
          }
        });
    System.out.printf("%d trials:%n%s", trials.size(), run.summary());
    return report(run.failures());
  }

  private static int arrivals(String address, List<Long> seeds) throws Exception {
    Arrivals run = new Arrivals(address);
    run.run(seeds);
    System.out.printf(
        "%d queries, during %d of which rows arrived: %d wrong%n",
        seeds.size(), run.overtaken(), run.failures().size());
    return report(run.failures());
  }

  private static int report(List<String> failures) {
    failures.forEach(System.out::println);
    return failures.isEmpty() ? 0 : 1;
  }

  private int compare(String address, List<Long> seeds) throws Exception {
    Differential run = new Differential(address, forced, unparsed, shuffled, compatibility);
    long start = System.nanoTime();
    run.run(
        seeds,
        done -> {
          if (done % PROGRESS_EVERY == 0) {
            System.err.printf(
                "%d of %d, %d failing%n", done, seeds.size(), run.failingSeeds().size());
          }
        });
    System.out.printf(
        "%d queries from seed %d%s, in %.0f s:%n%s",
        run.judged(),
        seeds.get(0),
        forced ? ", every optimisation forced on" : "",
        (System.nanoTime() - start) / 1e9,
        run.summary());
    for (Kind kind :
        List.of(
            Kind.NEEDLESSLY_UNSAFE,
            Kind.MARKED_UNSAFE,
            Kind.WITHOUT_JOIN,
            Kind.UNSAFE_WITHOUT_JOIN)) {
      if (run.count(kind) > 0) {
        System.out.printf("Seeds that are %s: %s%n", kind.meaning(), run.seeds(kind));
      }
    }
    if (run.outage().isPresent()) {
      System.out.printf(
          "The server stopped answering at seed %d, or one just before. Failing seeds until then: %s%n",
          run.outage().get(), run.failingSeeds());
      return 1;
    }
    if (!run.failingSeeds().isEmpty()) {
      System.out.printf("Failing seeds: %s%n%n", run.failingSeeds());
      run.failures(shrink).forEach(System.out::println);
    }
    if (forced || shuffled) {
      run.changes()
          .forEach(
              (rule, changed) -> System.out.printf("%7d  changed by %s%n", changed, rule.id()));
    }
    return run.failingSeeds().isEmpty() ? 0 : 1;
  }
}
