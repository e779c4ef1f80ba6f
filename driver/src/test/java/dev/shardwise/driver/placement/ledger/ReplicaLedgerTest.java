package dev.shardwise.driver.placement.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaLedgerTest {
  private static final int LIVES = 150;
  private static final int STEPS = 200;

  private static ReplicaLedger empty(boolean replicated) {
    return ReplicaLedger.empty(new Replica("node", 1, 1, "", replicated, true), "");
  }

  private static ReplicaLedger checked(Part... parts) {
    ReplicaLedger listed = empty(false).listed(List.of(parts));
    return listed.read(
        listed.nextPiece(Integer.MAX_VALUE, 100),
        Stream.of(parts)
            .collect(Collectors.toMap(Part::name, part -> new Piece.Count(part.rows(), 0))),
        true);
  }

  /** A table's parts on one node. A Replicated one shows its blocks in any order. */
  private static final class Life {
    private record Stored(
        String partition,
        long from,
        long to,
        long mutation,
        long rows,
        long stamp,
        boolean misplaced) {
      Part part() {
        return Part.named(
            "%s_%d_%d_%d%s"
                .formatted(partition, from, to, to - from, mutation == 0 ? "" : "_" + mutation),
            rows,
            stamp);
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
      this.ledger = empty(replicated);
    }

    void step() {
      String partition = "p" + dice.nextInt(3);
      List<Stored> own =
          parts.stream()
              .filter(part -> part.partition().equals(partition))
              .sorted(Comparator.comparingLong(Stored::from))
              .toList();
      switch (dice.nextInt(14)) {
        case 0, 1, 2 -> {
          long block = nextBlock(partition);
          (replicated ? onTheirWay : parts)
              .add(
                  new Stored(
                      partition, block, block, 0, 10, dice.nextLong(), dice.nextInt(8) == 0));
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
        case 9 -> parts.removeIf(part -> own.contains(part) && dice.nextInt(3) == 0);
        case 10 -> countAnew(partition);
        default -> check(1 + dice.nextInt(25));
      }
    }

    /** As after ATTACH TABLE, or FORGET PARTITION. */
    private void countAnew(String partition) {
      if (!replicated) {
        long highest =
            Stream.concat(
                    parts.stream().map(part -> Math.max(part.to(), part.mutation())),
                    mutations.values().stream().map(TreeSet::last))
                .max(Long::compare)
                .orElse(0L);
        counters.put("", highest);
      } else if (Stream.concat(parts.stream(), onTheirWay.stream())
          .noneMatch(part -> part.partition().equals(partition))) {
        counters.remove(partition);
        mutations.remove(partition);
      }
    }

    private long nextBlock(String partition) {
      return counters.merge(replicated ? partition : "", 1L, Long::sum) - (replicated ? 1 : 0);
    }

    private Long nextMutation(Stored part) {
      return mutations
          .getOrDefault(part.partition(), new TreeSet<>())
          .higher(Math.max(part.from(), part.mutation()));
    }

    private void mutate(Stored part) {
      Long mutation = nextMutation(part);
      if (mutation != null) {
        parts.remove(part);
        parts.add(
            new Stored(
                part.partition(),
                part.from(),
                part.to(),
                mutation,
                part.rows(),
                dice.nextLong(),
                dice.nextInt(4) == 0));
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
                first.rows() + second.rows() - dice.nextInt(2),
                dice.nextLong(),
                first.misplaced() || second.misplaced()));
      }
    }

    /** The misplaced row is the last of its part. */
    void check(long rows) {
      ledger = listed();
      Piece piece = ledger.nextPiece(rows, 100);
      ledger =
          ledger.read(
              piece,
              parts.stream()
                  .filter(one -> piece.parts().contains(one.part()))
                  .collect(
                      Collectors.toMap(
                          one -> one.part().name(),
                          one ->
                              new Piece.Count(
                                  piece.rowsOf(one.part()),
                                  one.misplaced() && piece.to() >= one.rows() ? 1 : 0))),
              true);
    }

    ReplicaLedger listed() {
      return ledger.listed(parts.stream().map(Stored::part).toList());
    }

    List<Part> inPlace() {
      return parts.stream().filter(one -> !one.misplaced()).map(Stored::part).toList();
    }

    List<Part> vouchedFor() {
      return listed().checks().stream()
          .filter(PartCheck::looksPlaced)
          .map(PartCheck::part)
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noMisplacedPartEverCountsAsCheckedAndInTheEndAllOthersDo(boolean replicated) {
    for (long seed = 0; seed < LIVES; seed++) {
      Life life = new Life(seed, replicated);
      for (int step = 1; step <= STEPS; step++) {
        life.step();
        assertThat(life.inPlace().containsAll(life.vouchedFor()))
            .as("seed %d, step %d", seed, step)
            .isTrue();
      }
      do {
        life.check(Integer.MAX_VALUE);
      } while (!life.ledger.isSettled());
      assertThat(life.vouchedFor())
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(life.inPlace());
    }
  }

  @Test
  void aMergeOfCheckedPartsIsNotReadAgain() {
    Part newest = Part.named("b_3_3_0", 10, 3);
    assertThat(
            checked(Part.named("a_1_1_0", 10, 1), Part.named("a_2_2_0", 10, 2), newest)
                .listed(List.of(Part.named("a_1_2_1", 15, 4), newest))
                .unreadRows())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({"400000, 0", "399999, 399999"})
  void aLargeMergeOfTheNewestPartsIsKnownByItsRows(long rows, long unread) {
    assertThat(
            checked(Part.named("a_1_1_0", 200_000, 1), Part.named("a_2_2_0", 200_000, 2))
                .listed(List.of(Part.named("a_1_2_1", rows, 3)))
                .unreadRows())
        .isEqualTo(unread);
  }

  /** As one that waits for its quorum, or that a row policy hides. */
  @Test
  void aPartOfWhichNoRowCameIsReadAgainByEachValidation() {
    List<Part> parts = List.of(Part.named("a_1_1_0", 10, 1));
    ReplicaLedger listed = empty(true).listed(parts);
    ReplicaLedger read = listed.read(listed.nextPiece(100, 1), Map.of(), true);
    assertThat(read.isSettled()).as("it may have been merged away").isFalse();
    assertThat(read.listed(parts).isSettled()).isTrue();
    assertThat(read.listed(parts).doubtingHiddenRows().unreadRows()).isEqualTo(10);
  }

  @Test
  void aCheckWithOtherStampsIsComparedByNamesAndRows() {
    ReplicaLedger theirs = checked(Part.named("a_1_1_0", 10, 1), Part.named("a_2_2_0", 10, 2));
    List<Part> own = List.of(Part.named("a_1_1_0", 10, 8), Part.named("a_2_2_0", 11, 9));
    assertThat(
            ReplicaLedger.empty(theirs.replica(), "other")
                .listed(own)
                .learningFrom(theirs)
                .unreadRows())
        .isEqualTo(11);
    assertThat(empty(false).listed(own).learningFrom(theirs).unreadRows()).isEqualTo(21);
  }
}
