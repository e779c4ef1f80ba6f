package dev.shardwise.it.driver.cost;

import dev.shardwise.it.Fixture;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** {@code bin/bench-driver}: runs the benchmarks on the fixture, and prints a Markdown table. */
public final class CostCommand {
  private final Map<String, RunResult> results = new HashMap<>();

  private CostCommand() {}

  /** With arguments, which are JMH's own, it runs what they say and prints no table. */
  public static void main(String[] arguments) throws RunnerException, CommandLineOptionException {
    if (arguments.length > 0) {
      new Runner(onFixture().parent(new CommandLineOptions(arguments)).build()).run();
      return;
    }
    CostCommand command = new CostCommand();
    // The vendor's parser and the planner are large, and take the JIT compiler many seconds.
    command.run("Planning.inTurns", 60, 20);
    command.run("Planning.insert|InLists", 5, 10);
    command.run("Unions", 8, 6);
    command.run("Reading", 3, 12);
    command.print();
  }

  private static ChainedOptionsBuilder onFixture() {
    return new OptionsBuilder()
        .param("url", Fixture.plainUrl("school"))
        .jvmArgs("-Xms1g", "-Xmx1g")
        .forks(1)
        .shouldFailOnError(true);
  }

  private void run(String pattern, int warmUps, int measurements) throws RunnerException {
    ChainedOptionsBuilder options =
        onFixture()
            .include(pattern)
            .addProfiler(GCProfiler.class)
            .warmupIterations(warmUps)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(measurements)
            .measurementTime(TimeValue.seconds(1));
    for (RunResult result :
        new Runner(
                options.build(),
                OutputFormatFactory.createFormatInstance(System.err, VerboseMode.NORMAL))
            .run()) {
      results.put(result.getParams().getBenchmark().replaceFirst(".*\\.", ""), result);
    }
  }

  private void print() {
    System.out.println("| Work | Time | Allocated | Compared |\n|---|--:|--:|---|");
    turnRow(
        "The vendor's `prepareStatement`, %d bytes".formatted(Planning.JOIN.length()), "vendor");
    turnRow("A statement seen before", "seenBefore");
    turnRow("The same shape with new literals", "newLiterals");
    turnRow("A new shape", "newShape");
    row("A 10 MB `INSERT … VALUES`", "insertOfTenMegabytes", "");
    row("An IN list of 10,000 values", "tenThousand", "");
    String growth =
        format(
            "%.1f× the time, %.1f× the memory",
            micros("hundredThousand") / micros("tenThousand"),
            bytes("hundredThousand") / bytes("tenThousand"));
    row("An IN list of 100,000 values", "hundredThousand", growth);
    row("A UNION of 1,000 joins, every optimisation forced", "thousandBranches", "");
    row(
        "A UNION of 10,000",
        "tenThousandBranches",
        format(
            "%.1f× the time, %.1f× the memory",
            micros("tenThousandBranches") / micros("thousandBranches"),
            bytes("tenThousandBranches") / bytes("thousandBranches")));
    double vendor = readingMillis("vendor");
    double shardwise = readingMillis("shardwise");
    System.out.println(
        format("| The vendor reads %,d rows | %,.0f ms | | |", Reading.ROWS, vendor));
    System.out.println(
        format(
            "| Shardwise reads them | %,.0f ms | | %+.1f%% |",
            shardwise, 100 * (shardwise / vendor - 1)));
  }

  private void row(String work, String benchmark, String compared) {
    row(
        work,
        results.get(benchmark).getPrimaryResult().getStatistics(),
        bytes(benchmark),
        compared);
  }

  private void turnRow(String work, String kind) {
    Statistics micros = inTurns(kind + "Micros");
    double share = micros.getMean() / inTurns("vendorMicros").getMean();
    String compared = kind.equals("vendor") ? "" : format("%.2f%% of the vendor's", 100 * share);
    row(work, micros, inTurns(kind + "Bytes").getMean(), compared);
  }

  private static void row(String work, Statistics micros, double bytes, String compared) {
    System.out.println(
        format(
            "| %s | %,.2f ± %,.2f µs | %,.1f KB | %s |",
            work, micros.getMean(), micros.getMeanErrorAt(0.999), bytes / 1000, compared));
  }

  private Statistics inTurns(String counter) {
    return results.get("inTurns").getSecondaryResults().get(counter).getStatistics();
  }

  private double micros(String benchmark) {
    return results.get(benchmark).getPrimaryResult().getScore();
  }

  private double bytes(String benchmark) {
    return secondary(benchmark, "gc.alloc.rate.norm");
  }

  private double readingMillis(String driver) {
    return secondary("both", driver) / secondary("both", "reads") / 1e6;
  }

  private double secondary(String benchmark, String name) {
    return results.get(benchmark).getSecondaryResults().get(name).getScore();
  }

  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
