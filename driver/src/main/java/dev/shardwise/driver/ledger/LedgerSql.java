package dev.shardwise.driver.ledger;

import dev.shardwise.rewriter.QueryMark;
import dev.shardwise.rewriter.SqlQuoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A ledger as SQL that is the same for every node, and in which each node finds its own share. The
 * server spends most of a guard's time on analysing it, so each call that is not needed is left
 * out.
 */
public final class LedgerSql {
  /** The message of a guard that throws. */
  public static final String NOT_PROVEN = QueryMark.NOT_PROVEN;

  public static final String SERVER = "concat(hostName(), ':', toString(tcpPort()))";

  /** {@link Replica#identity}, over a row of {@code system.tables}. */
  public static final String IDENTITY =
      "cityHash64(uuid, metadata_modification_time, name, shardNum(), shardCount(), hostName(), tcpPort())";

  /** {@link Replica#startedAt}. The initiator would put its own time in place of {@code now()}. */
  public static final String STARTED_AT = "nowInBlock() - uptime()";

  /** A guard gives up on a larger unchecked part, which a check then reads once for all. */
  public static final int MOST_ROWS_OF_A_PART = 100_000;

  /** Well within the default {@code max_query_size}, also for several tables. */
  private static final int LONGEST = 48 * 1024;

  private final List<ReplicaLedger> replicas;

  public LedgerSql(Ledger ledger) {
    replicas =
        ledger.replicas().stream()
            .sorted(Comparator.comparingInt(one -> one.replica().shard()))
            .toList();
  }

  /** Throws for a row that is misplaced, or too deep in its part. */
  public static String test(String misplaced) {
    return throwIf("%s OR _part_offset >= %d".formatted(misplaced, MOST_ROWS_OF_A_PART));
  }

  /** Throws for a row of {@code system.tables} that none of these ledgers speaks of. */
  public static String identityTest(List<Ledger> ledgers) {
    List<Replica> all =
        ledgers.stream()
            .flatMap(one -> one.replicas().stream())
            .map(ReplicaLedger::replica)
            .toList();
    return throwIf(
        "transform(%s, %s, %s, 0) < %s"
            .formatted(
                IDENTITY,
                array(all.stream().map(Replica::identity)),
                array(all.stream().map(Replica::latestStart)),
                STARTED_AT));
  }

  public static String throwIf(String condition) {
    return "throwIf(%s, %s)".formatted(condition, SqlQuoting.string(NOT_PROVEN));
  }

  /**
   * A condition on a part's name that holds unless the part is covered. It means nothing on a node
   * that the ledger lacks. Empty if it would be too long, or nothing is known.
   */
  public Optional<String> unchecked(String part) {
    if (replicas.isEmpty()) {
      return Optional.empty();
    }
    String fields = "splitByChar('_', " + part + ")";
    String condition;
    if (replicas.stream().allMatch(one -> one.irregularPartitions().isEmpty())) {
      condition = aboveTop(fields);
    } else if (replicas.stream().allMatch(one -> one.replica().replicated())) {
      condition = outsideRuns(fields);
    } else {
      String irregular = own(one -> strings(one.irregularPartitions()));
      condition =
          "if(has(%s, %s[1]), %s, %s)"
              .formatted(irregular, fields, outsideRuns(fields), aboveTop(fields));
    }
    return Optional.of(condition).filter(text -> text.length() <= LONGEST);
  }

  /** A condition that picks on each node the rows of its piece. */
  public String rowsOf(Map<String, Piece> byServer) {
    Function<ReplicaLedger, Piece> piece =
        one -> byServer.getOrDefault(one.replica().server(), Piece.NOTHING);
    return "has(%s, _part) AND _part_offset >= %s AND _part_offset < %s"
        .formatted(
            own(piece.andThen(one -> strings(one.parts()))),
            own(piece.andThen(Piece::from)),
            own(piece.andThen(Piece::to)));
  }

  private String aboveTop(String fields) {
    String above =
        "toInt64(%s[3]) > %s"
            .formatted(fields, own(one -> one.replica().replicated() ? -1 : one.top()));
    return keyMayChange()
        ? "(%s OR %s > %s)".formatted(above, mutation(fields), own(ReplicaLedger::lastMutation))
        : above;
  }

  private String outsideRuns(String fields) {
    if (replicas.stream().allMatch(one -> runs(one).findAny().isEmpty())) {
      return "1";
    }
    String covers =
        "_run.1 = %1$s[1] AND _run.2 <= toInt64(%1$s[2]) AND toInt64(%1$s[3]) <= _run.3"
            .formatted(fields);
    return "NOT arrayExists(_run -> %s, %s)"
        .formatted(
            keyMayChange() ? covers + " AND " + mutation(fields) + " <= _run.4" : covers,
            own(one -> array(runs(one))));
  }

  private static Stream<String> runs(ReplicaLedger ledger) {
    return ledger.irregularPartitions().stream()
        .flatMap(
            partition ->
                ledger.runsOf(partition).stream()
                    .map(
                        run ->
                            "(%s,%d,%d,%d)"
                                .formatted(
                                    SqlQuoting.string(partition),
                                    run.from(),
                                    run.to(),
                                    run.mutation())));
  }

  private static String mutation(String fields) {
    return "toInt64OrZero(" + fields + "[5])";
  }

  private boolean keyMayChange() {
    return replicas.stream().anyMatch(one -> one.replica().keyMayChange());
  }

  /** The value for the node that runs it. The replicas of a shard mostly have the same. */
  private String own(Function<ReplicaLedger, ?> value) {
    List<String> values = replicas.stream().map(value).map(Object::toString).toList();
    if (Set.copyOf(values).size() == 1) {
      return values.get(0);
    }
    List<String> byShard = new ArrayList<>();
    for (int at = 0; at < replicas.size(); at++) {
      int shard = replicas.get(at).replica().shard();
      if (shard == byShard.size() + 1) {
        byShard.add(values.get(at));
      } else if (shard > byShard.size() || !byShard.get(shard - 1).equals(values.get(at))) {
        List<String> servers = replicas.stream().map(one -> one.replica().server()).toList();
        return "%s[indexOf(%s, %s)]"
            .formatted(
                array(values.stream()), array(servers.stream().map(SqlQuoting::string)), SERVER);
      }
    }
    return array(byShard.stream()) + "[shardNum()]";
  }

  /** An empty array would have no type. No part or partition has an empty name. */
  private static String strings(Collection<String> values) {
    return values.isEmpty() ? "['']" : array(values.stream().map(SqlQuoting::string));
  }

  private static String array(Stream<?> values) {
    return values.map(Object::toString).collect(Collectors.joining(",", "[", "]"));
  }
}
