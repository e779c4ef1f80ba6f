package dev.shardwise.it.benchmark;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.testkit.Node;
import dev.shardwise.testkit.ShardedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Times {@code advise} as a whole process, on a week's log of a million queries. */
final class LongLog {
  private static final int QUERIES = 1_000_000;
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  private LongLog() {}

  static String report(ShardedCluster cluster, double scale)
      throws IOException, InterruptedException {
    Tpc.H.load(cluster, scale);
    MarkdownTable table =
        new MarkdownTable(
            List.of("Queries", "Shapes", "Seconds", "Peak memory, MB", "Lines of progress"));
    for (int shapes : List.of(100, 5_000, 100_000)) {
      fill(cluster.node(1), "tpch", shapes, QUERIES);
      table.add(time(cluster, shapes));
    }
    return table.toString();
  }

  /** In place of that database's runs, the TPC-H queries. A name in each text makes its shape. */
  static void fill(Node node, String database, int shapes, int queries) throws IOException {
    String texts =
        Tpc.H.queries().values().stream().map(Quoting::string).collect(Collectors.joining(", "));
    node.execute(
        """
        SYSTEM FLUSH LOGS;
        DELETE FROM system.query_log WHERE current_database = %1$s;
        INSERT INTO system.query_log
          (type, event_date, event_time, query_duration_ms, current_database, query, normalized_query_hash, query_kind, is_initial_query, query_id, Settings, ProfileEvents)
        WITH [%2$s] AS texts, number %% %3$d AS shape, now() - intDiv(number * 600000, %4$d) AS at
        SELECT 'QueryFinish', toDate(at), at, 20 + shape %% 300, %1$s,
          concat('WITH ', toString(number), ' AS run_', toString(shape), ' SELECT * FROM (', texts[shape %% length(texts) + 1], '\\n)'),
          shape, 'Select', 1, toString(number), map('join_use_nulls', '0', 'max_threads', '2', 'log_comment', toString(number)),
          mapFromArrays(arrayMap(event -> concat('Event', toString(event)), range(40)), range(40))
        FROM numbers(%4$d) SETTINGS max_block_size = 10000, max_insert_block_size = 50000, min_insert_block_size_rows = 50000
        """
            .formatted(Quoting.string(database), texts, shapes, queries));
  }

  private static List<String> time(ShardedCluster cluster, int shapes)
      throws IOException, InterruptedException {
    Path progress = Files.createTempFile("advise", ".txt");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(
                "bin/shardwise", "advise", "--url", cluster.plainUrl(), "--database", "tpch")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(progress.toFile())
            .start();
    long peak = 0;
    while (!process.waitFor(50, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakKilobytes(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    List<String> lines = Files.readAllLines(progress);
    Files.delete(progress);
    if (process.exitValue() != 0) {
      throw new IllegalStateException(String.join("\n", lines));
    }
    return List.of(
        "%,d".formatted(QUERIES),
        "%,d".formatted(shapes),
        "%.0f".formatted(seconds),
        String.valueOf(peak / 1000),
        String.valueOf(lines.size()));
  }

  /** 0 once the process has ended. */
  private static long peakKilobytes(Process process) {
    try {
      Matcher peak = PEAK.matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
      return peak.find() ? Long.parseLong(peak.group(1)) : 0;
    } catch (IOException e) {
      return 0;
    }
  }
}
