package dev.shardwise.lint.advice;

import dev.shardwise.lint.move.Layout;
import dev.shardwise.rewriter.KeyMatch;
import dev.shardwise.rewriter.catalog.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * Which layout each table of a workload should have, and what that would change.
 *
 * @param colocated the matches that would no longer move rows, the most used first
 * @param separated those that are colocated today, and would not be
 * @param shapes all that were priced, those that gain most first
 * @param runsLeftOut the runs that are of no such shape
 */
public record Advice(
    List<OfTable> tables,
    List<Match> colocated,
    List<Match> separated,
    List<Effect> shapes,
    long runsLeftOut) {

  /**
   * One Distributed table.
   *
   * @param layout empty to leave it as it is
   * @param notes why it must stay or move, what else a move would change, and keys that were turned
   *     down
   */
  record OfTable(
      Table table,
      OptionalLong rows,
      Optional<Layout> layout,
      OptionalDouble skew,
      List<String> notes) {}

  record Match(KeyMatch key, long runs) {}

  /** The tables that should move. */
  public Map<Table, Layout> moves() {
    Map<Table, Layout> moves = new LinkedHashMap<>();
    tables.forEach(one -> one.layout.ifPresent(layout -> moves.put(one.table, layout)));
    return moves;
  }
}
