package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.driver.ledger.Part;
import dev.shardwise.driver.ledger.Piece;
import dev.shardwise.driver.ledger.Replica;
import dev.shardwise.driver.ledger.ReplicaLedger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Plays the life of a table, with checks in between, and has the server evaluate the ledger's SQL
 * over the names of its parts.
 */
class LedgerIT {
  private static final int LIVES = 60;
  private static final int STEPS = 120;

  /** A table's parts on one node. A Replicated one shows its blocks in any order. */
  private static final class Life {
    private record Stored(String partition, long from, long to, long mutation, boolean misplaced) {
      String name() {
        return "%s_%d_%d_0%s".formatted(partition, from, to, mutation == 0 ? "" : "_" + mutation);
      }

      long version() {
        return Math.max(from, mutation);
      }
    }

    private final SplittableRandom dice;
    private final boolean replicated;
    private final Map<String, Long> counters = new HashMap<>();
    private final Map<String, TreeSet<Long>> mutations = new HashMap<>();
    private final List<Stored> onTheirWay = new ArrayList<>();
    private final List<Stored> parts = new ArrayList<>();
    private ReplicaLedger ledger;

    Life(long seed, boolean replicated) {
      this.dice = new SplittableRandom(seed);
      this.replicated = replicated;
      this.ledger = ReplicaLedger.empty(new Replica("node", 1, "1", 0, replicated, true));
    }

    void step() {
      String partition = "p" + dice.nextInt(3);
      List<Stored> own =
          parts.stream()
              .filter(part -> part.partition().equals(partition))
              .sorted(Comparator.comparingLong(Stored::from))
              .toList();
      switch (dice.nextInt(12)) {
        case 0, 1, 2 -> {
          long block = nextBlock(partition);
          (replicated ? onTheirWay : parts)
              .add(new Stored(partition, block, block, 0, dice.nextInt(8) == 0));
        }
        case 3, 4 -> {
          if (!onTheirWay.isEmpty()) {
            parts.add(onTheirWay.remove(dice.nextInt(onTheirWay.size())));
          }
        }
        case 5, 6 -> merge(own);
        case 7 -> {
          if (dice.nextInt(3) == 0) {
            mutations.computeIfAbsent(partition, none -> new TreeSet<>()).add(nextBlock(partition));
          }
        }
        case 8 -> own.stream().filter(part -> dice.nextBoolean()).forEach(this::mutate);
        case 9 -> parts.removeIf(part -> own.contains(part) && dice.nextInt(6) == 0);
        default -> check(1 + dice.nextInt(25));
      }
    }

    private long nextBlock(String partition) {
      return counters.merge(replicated ? partition : "", 1L, Long::sum) - (replicated ? 1 : 0);
    }

    private Long nextMutation(Stored part) {
      return mutations.getOrDefault(part.partition(), new TreeSet<>()).higher(part.version());
    }

    private void mutate(Stored part) {
      Long mutation = nextMutation(part);
      if (mutation != null) {
        parts.remove(part);
        parts.add(
            new Stored(part.partition(), part.from(), part.to(), mutation, dice.nextInt(4) == 0));
      }
    }

    /** Neighbours that wait for the same mutations, with no block between them still to come. */
    private void merge(List<Stored> own) {
      if (own.size() < 2) {
        return;
      }
      int at = dice.nextInt(own.size() - 1);
      Stored first = own.get(at);
      Stored second = own.get(at + 1);
      boolean gap =
          onTheirWay.stream()
              .anyMatch(
                  part ->
                      part.partition().equals(first.partition())
                          && part.from() > first.to()
                          && part.to() < second.from());
      if (!gap && Objects.equals(nextMutation(first), nextMutation(second))) {
        parts.removeAll(List.of(first, second));
        parts.add(
            new Stored(
                first.partition(),
                first.from(),
                second.to(),
                Math.max(first.mutation(), second.mutation()),
                first.misplaced() || second.misplaced()));
      }
    }

    void check(long rows) {
      List<Part> all = parts.stream().map(part -> Part.named(part.name(), 10)).toList();
      ledger = ledger.listed(all.stream().filter(part -> !ledger.covers(part)).toList());
      ledger = dice.nextInt(5) == 0 ? ledger.pruned(all) : ledger;
      Piece piece = ledger.nextPiece(rows);
      // The misplaced row is the last of its part.
      ledger =
          ledger.read(
              piece,
              parts.stream()
                  .filter(part -> piece.parts().contains(part.name()))
                  .collect(
                      Collectors.toMap(
                          Stored::name, part -> part.misplaced() && piece.to() >= 10 ? 1L : 0L)));
    }

    /**
     * A SELECT that gives the label unless the unchecked names compare so with the misplaced ones.
     */
    String test(String label, String comparison) {
      String unchecked = new LedgerSql(Ledger.EMPTY.with(ledger)).unchecked("name").orElseThrow();
      return "SELECT '%s' WHERE NOT %s"
          .formatted(
              label,
              comparison.formatted(
                  "arrayFilter(name -> %s, %s)".formatted(unchecked, names(part -> true)),
                  names(Stored::misplaced)));
    }

    private String names(Predicate<Stored> test) {
      return parts.stream()
          .filter(test)
          .map(part -> "'" + part.name() + "'")
          .collect(Collectors.joining(",", "CAST([", "], 'Array(String)')"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noMisplacedPartEverCountsAsCheckedAndInTheEndAllOthersDo(boolean replicated) {
    for (long seed = 0; seed < LIVES; seed++) {
      Life life = new Life(seed, replicated);
      List<String> tests = new ArrayList<>();
      for (int step = 1; step <= STEPS; step++) {
        life.step();
        if (step % 24 == 0) {
          tests.add(
              life.test("a misplaced part counts as checked at step " + step, "hasAll(%s, %s)"));
        }
      }
      life.check(Integer.MAX_VALUE);
      while (!life.ledger.isSettled()) {
        life.check(Integer.MAX_VALUE);
      }
      tests.add(life.test("a part that is in place stays unchecked", "(%s = %s)"));

      assertThat(Lab.node(1).query(String.join(" UNION ALL ", tests)))
          .as("seed %d", seed)
          .isEmpty();
    }
  }
}
