package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.ledger.Part;
import dev.shardwise.driver.placement.ledger.Piece;
import dev.shardwise.driver.placement.ledger.ReplicaLedger;
import dev.shardwise.driver.totals.Total;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads the sharding key in pieces of unread parts, and enters what it finds in their ledgers. */
record PieceReader(Nodes nodes, ShardQueries queries) {
  /** A part gives a row for each shard that its rows belong on. */
  private static final int MOST_ROWS_OF_A_REPLY = 50_000;

  private static final int MOST_PARTS = 200;
  private static final int FEWEST_PARTS = 4;

  /** A user who cannot lift the limits of a shard's own profile must at least hear of them. */
  private static final Question LIMITS =
      new Question(
          List.of("name"),
          Source.SETTINGS,
          "match(name, '^(read|timeout|group_by)_overflow_mode') AND value != 'throw'",
          "");

  /** Picks what to read on one node, of at most so many parts. */
  interface Choice {
    Piece of(ReplicaLedger ledger, int mostParts);
  }

  private record Range(long from, long to) {}

  private record Read(ProofSubject subject, Node node, Piece piece, Question question) {}

  /** One query for all of them. */
  Map<ProofSubject, Survey> read(Map<ProofSubject, Survey> before, Choice choice)
      throws SQLException {
    LookupSettings settings = queries.settings();
    boolean countsDeleted =
        settings.changeable() && settings.serverHas(LookupSettings.DELETED_MASK);
    List<Read> reads = new ArrayList<>();
    before.forEach(
        (subject, survey) -> reads.addAll(reads(subject, survey, choice, countsDeleted)));
    if (reads.isEmpty()) {
      return before;
    }
    List<Question> questions =
        Stream.concat(
                reads.stream().map(Read::question),
                Stream.of(LIMITS).filter(unused -> !settings.changeable()))
            .toList();
    Map<String, String> more = new HashMap<>(settings.quickest());
    if (countsDeleted) {
      more.put(LookupSettings.DELETED_MASK, "0");
    }
    Replies replies = nodes.ask(queries, questions, more);
    if (settings.changeable() != queries.settings().changeable()) {
      // A constraint has refused the settings.
      return read(before, choice);
    }
    if (replies.of(LIMITS).findAny().isPresent()) {
      throw new SQLException(Placements.MAY_HAVE_MISSED_ROWS);
    }
    Map<ProofSubject, Survey> after = new HashMap<>(before);
    for (Read read : reads) {
      Survey survey = Objects.requireNonNull(after.get(read.subject()));
      ReplicaLedger own =
          Objects.requireNonNull(survey.ledger().byServer().get(read.node().server()));
      after.put(
          read.subject(),
          survey.with(
              survey.ledger().with(own.read(read.piece(), counts(replies, read), countsDeleted))));
      Total.CHECKED_ROWS.add(read.piece().rows());
    }
    return after;
  }

  /**
   * A node cannot tell which node it is, so each is asked for the parts of all that share a range.
   */
  private List<Read> reads(
      ProofSubject subject, Survey survey, Choice choice, boolean countsDeleted) {
    int mostParts =
        Math.max(
            FEWEST_PARTS,
            Math.min(MOST_PARTS, MOST_ROWS_OF_A_REPLY / (nodes.all().size() * nodes.shards())));
    Map<Range, Map<Node, Piece>> pieces = new HashMap<>();
    for (ReplicaLedger one :
        survey.listed() ? survey.ledger().replicas() : List.<ReplicaLedger>of()) {
      Piece piece = choice.of(one, mostParts);
      if (!piece.parts().isEmpty()) {
        pieces
            .computeIfAbsent(new Range(piece.from(), piece.to()), unused -> new HashMap<>())
            .put(new Node(one.replica().server(), one.replica().shard()), piece);
      }
    }
    List<Read> reads = new ArrayList<>();
    pieces.forEach(
        (range, byNode) -> {
          List<String> names =
              byNode.values().stream()
                  .flatMap(piece -> piece.parts().stream())
                  .map(Part::name)
                  .distinct()
                  .toList();
          Question question =
              new Question(
                  List.of(
                      "_part",
                      subject.shardOfRow(nodes.shards()) + " AS _belongs",
                      "count()",
                      countsDeleted ? "countIf(_row_exists)" : "count()"),
                  Source.of(subject.local()),
                  "%s AND _part_offset >= %d AND _part_offset < %d"
                      .formatted(Row.among("_part", names), range.from(), range.to()),
                  "_part, _belongs");
          byNode.forEach((node, piece) -> reads.add(new Read(subject, node, piece, question)));
        });
    return reads;
  }

  private static Map<String, Piece.Count> counts(Replies replies, Read read) {
    Map<String, Piece.Count> counts = new HashMap<>();
    for (Row row : replies.of(read.node(), read.question())) {
      boolean placed = row.text(1).equals(Integer.toString(read.node().shard()));
      counts.merge(
          row.text(0),
          new Piece.Count(row.number(2), placed ? 0 : row.number(3)),
          (a, b) -> new Piece.Count(a.rows() + b.rows(), a.misplaced() + b.misplaced()));
    }
    return counts;
  }
}
