package dev.shardwise.driver.placement.ledger;

import java.util.ArrayList;
import java.util.List;

/**
 * One node in version 1 of the published format, which has runs of block numbers and no stamps.
 *
 * @param identity a hash of the table's UUID and time of change, and of the node's place
 * @param startedAt when the server started, in seconds
 * @param open the parts that no run covers
 */
public record BlockRuns(
    String server, String identity, long startedAt, List<Run> placed, List<PartCheck> open) {
  public static final int VERSION = 1;

  /** The start is the difference of two clocks that tick at different moments. */
  private static final long SLACK_SECONDS = 2;

  /** Blocks whose rows are in place, until a later mutation changes them. */
  record Run(String partition, long from, long to, long mutation) {}

  /** See {@link LedgerText#read}. */
  public static List<BlockRuns> read(String basis, String text) {
    return LedgerText.nodes(VERSION, basis, text, BlockRuns::of);
  }

  private static BlockRuns of(List<List<String>> lines) {
    List<Run> placed = new ArrayList<>();
    List<PartCheck> open = new ArrayList<>();
    for (List<String> line : lines.subList(1, lines.size())) {
      long[] numbers = LedgerText.numbers(line);
      if (line.get(0).equals("placed")) {
        placed.add(new Run(line.get(1), numbers[0], numbers[1], numbers[2]));
      } else {
        open.add(
            new PartCheck(
                Part.named(line.get(1), numbers[0], 0), numbers[1], numbers[2], false, false));
      }
    }
    List<String> head = lines.get(0);
    return new BlockRuns(head.get(1), head.get(3), Long.parseLong(head.get(4)), placed, open);
  }

  /**
   * Adds its verdicts to the ledger of its node, unless the table or the server is another by now.
   */
  public ReplicaLedger addTo(ReplicaLedger ledger, String identityNow, long startedAtNow) {
    Replica replica = ledger.replica();
    boolean same =
        identity.equals(identityNow)
            && (replica.replicated() || startedAtNow <= startedAt + SLACK_SECONDS);
    return same ? ledger.learning(part -> verdict(part, replica.keyMayChange())) : ledger;
  }

  private PartCheck verdict(Part part, boolean keyMayChange) {
    boolean covered =
        placed.stream()
            .anyMatch(
                run ->
                    run.partition().equals(part.partition())
                        && run.from() <= part.from()
                        && part.to() <= run.to()
                        && (!keyMayChange || part.mutation() <= run.mutation()));
    // An open part that was read whole and has no misplaced row may be one of which no row came.
    return covered
        ? PartCheck.placed(part)
        : open.stream()
            .filter(check -> !check.looksPlaced() && check.part().equals(part.stamped(0)))
            .map(check -> check.of(part))
            .findFirst()
            .orElse(PartCheck.unread(part));
  }
}
