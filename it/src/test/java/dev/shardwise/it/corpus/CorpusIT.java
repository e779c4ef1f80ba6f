package dev.shardwise.it.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.syntax.Outline;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Holds Shardwise's parser against the server's. */
class CorpusIT {
  private static final String CORPUS = "shardwise.corpus";

  private final List<String> unparsed = new ArrayList<>();
  private final List<String> misread = new ArrayList<>();
  private final List<String> unexplained = new ArrayList<>();

  @Test
  @Tag("long")
  void theProjectsOwnCasesAreReadAsTheServerReadsThem() throws Exception {
    compare(
        Fixture.cases().stream().flatMap((Case c) -> Stream.of(c.query(), c.example())).toList());

    assertThat(misread).isEmpty();
    assertThat(unparsed).isEmpty();
    assertThat(unexplained).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(
      named = CORPUS,
      matches = ".+",
      disabledReason = "needs -Dshardwise.corpus=FILE, JSON lines that each have an \"sql\" field")
  void nearlyAllOfACorpusIsParsedAndNoneIsMisread() throws Exception {
    List<String> statements = read(new File(System.getProperty(CORPUS)));
    compare(statements);
    int total = statements.size();
    System.out.printf(
        "Of %d statements, %d are unparsed, %d misread, and %d parsed but refused by EXPLAIN AST.%n",
        total, unparsed.size(), misread.size(), unexplained.size());
    unparsed.forEach(sql -> System.out.println("Unparsed: " + sql));

    assertThat(misread).isEmpty();
    assertThat(total - unparsed.size() - unexplained.size())
        .as("statements that agree; EXPLAIN AST refused %s", unexplained)
        .isPositive()
        .isGreaterThanOrEqualTo((int) Math.ceil(total * 0.998));
  }

  private void compare(List<String> statements) throws IOException, InterruptedException {
    ServerParser server = new ServerParser(Fixture.cluster().node(1).httpUri());
    for (String sql : statements) {
      Optional<Contents> ours = Outline.of(sql).map(Contents::of);
      Optional<Contents> theirs = server.read(sql);
      if (ours.isEmpty()) {
        unparsed.add(sql);
      } else if (theirs.isEmpty()) {
        unexplained.add(sql);
      } else if (!ours.equals(theirs)) {
        misread.add(
            "%s%n  Shardwise: %s%n  server:    %s%n".formatted(sql, ours.get(), theirs.get()));
      }
    }
  }

  private static List<String> read(File corpus) throws IOException {
    try (MappingIterator<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).readValues(corpus)) {
      return lines.readAll().stream().map(line -> line.required("sql").asText()).toList();
    }
  }
}
