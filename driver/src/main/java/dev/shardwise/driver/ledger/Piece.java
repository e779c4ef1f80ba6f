package dev.shardwise.driver.ledger;

import java.util.List;

/** What one query of a check reads on one node: the rows of these parts in a range of offsets. */
public record Piece(List<String> parts, long from, long to) {
  static final Piece NOTHING = new Piece(List.of(), 0, 0);
}
