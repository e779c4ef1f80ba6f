package dev.shardwise.it.corpus;

import dev.shardwise.rewriter.syntax.Outline;
import java.util.List;

/** What a parser found in a statement, with the names sorted. */
record Contents(List<String> tables, List<String> tableFunctions, int joins, int subqueryIns) {
  Contents {
    tables = tables.stream().sorted().toList();
    tableFunctions = tableFunctions.stream().sorted().toList();
  }

  static Contents of(Outline outline) {
    return new Contents(
        outline.tables(), outline.tableFunctions(), outline.joins(), outline.subqueryIns());
  }
}
