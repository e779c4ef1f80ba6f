package dev.shardwise.it.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table that reads well in a terminal, and can be pasted into the docs. */
final class MarkdownTable {
  private final List<List<String>> rows = new ArrayList<>();

  MarkdownTable(List<String> header) {
    rows.add(header);
    rows.add(header.stream().map(title -> "---").toList());
  }

  void add(List<String> cells) {
    rows.add(cells);
  }

  @Override
  public String toString() {
    return rows.stream().map(this::line).collect(joining());
  }

  private String line(List<String> cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(i -> cells.get(i) + " ".repeat(width(i) - cells.get(i).length()))
        .collect(joining(" | ", "| ", " |\n"));
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }
}
