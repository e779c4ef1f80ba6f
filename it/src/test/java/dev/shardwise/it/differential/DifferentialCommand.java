package dev.shardwise.it.differential;

import dev.shardwise.it.planner.Annex;
import java.util.List;
import java.util.concurrent.Callable;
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

  @Option(names = "--count", description = "How many queries. Default: ${DEFAULT-VALUE}.")
  int count = 20_000;

  @Option(names = "--seed", description = "The first query's seed; the next counts on. Default: 1.")
  long seed = 1;

  @Option(names = "--only", split = ",", paramLabel = "SEED", description = "Run just these seeds.")
  List<Long> only;

  @Option(names = "--optimise", description = "Force every optimisation on, whatever the sizes.")
  boolean forced;

  @Option(
      names = "--shrink",
      description = "How many failures of each kind to shrink and print. Default: 2.")
  int shrink = 2;

  @Option(names = "--print", description = "Print the queries, and run nothing.")
  boolean print;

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
    if (count < 1 || shrink < 0) {
      throw new ParameterException(
          spec.commandLine(), "--count must be at least 1, and --shrink at least 0");
    }
    List<Long> seeds = only != null ? only : LongStream.range(seed, seed + count).boxed().toList();
    if (print) {
      seeds.forEach(each -> System.out.printf("Seed %d: %s%n", each, Generated.of(each)));
      return 0;
    }
    Differential run = new Differential(server == null ? Annex.server() : server, forced);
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
        seeds.size(),
        seeds.get(0),
        forced ? ", every optimisation forced on" : "",
        (System.nanoTime() - start) / 1e9,
        run.summary());
    if (run.failingSeeds().isEmpty()) {
      return 0;
    }
    System.out.printf("Failing seeds: %s%n%n", run.failingSeeds());
    run.failures(shrink).forEach(System.out::println);
    return 1;
  }
}
