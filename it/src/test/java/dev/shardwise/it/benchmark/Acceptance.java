package dev.shardwise.it.benchmark;

import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The acceptance cases under each of the server's switches. Their tables are too small to time. */
final class Acceptance {
  private static final List<Contender> CONTENDERS =
      List.of(
          Contender.SHARDWISE, Contender.PLAIN, Contender.ALLOW, Contender.LOCAL, Contender.GLOBAL);

  private Acceptance() {}

  static Scores run() throws SQLException {
    Scores scores = new Scores(CONTENDERS);
    try (Race race =
        new Race(
            Fixture.cluster(),
            contender -> contender.url(Fixture.cluster().node(1), "school"),
            CONTENDERS,
            Duration.ZERO)) {
      for (Case given : Fixture.cases()) {
        scores.add(
            given.name(), race.run(contender -> given.query(), Fixture.truth(given.query())));
      }
    }
    return scores;
  }

  static String tally(Scores scores) {
    MarkdownTable table =
        new MarkdownTable(List.of("Through", "Right", "Wrong, with no error", "Error"));
    for (Contender contender : CONTENDERS) {
      table.add(
          List.of(
              contender.label(),
              count(scores, contender, Outcome.Right.class),
              count(scores, contender, Outcome.Wrong.class),
              count(scores, contender, Outcome.Failed.class)));
    }
    return table.toString();
  }

  private static String count(Scores scores, Contender contender, Class<? extends Outcome> kind) {
    return Long.toString(
        scores.byQuery().values().stream()
            .filter(all -> kind.isInstance(all.get(contender)))
            .count());
  }
}
