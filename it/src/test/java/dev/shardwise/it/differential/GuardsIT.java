package dev.shardwise.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.it.planner.Annex;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Wherever a generated query has its guards, one that throws late on one shard ends it. */
@Tag("long")
class GuardsIT {
  private static final String IDENTITY = "transform\\(cityHash64\\(uuid.*?uptime\\(\\)";
  private static final String LAST_SHARD_FAILS_LATE =
      "if(shardNum() = shardCount(), sleepEachRow(0.03) + notEmpty(name), 0)";

  @Test
  void noStatementGivesRowsPastAGuardThatThrows() throws SQLException {
    long first = Long.getLong("shardwise.seed", 1);
    int guarded = 0;
    List<String> unheard = new ArrayList<>();
    try (Examiner examiner = new Examiner(Annex.server())) {
      for (long seed = first; seed < first + Long.getLong("shardwise.count", 1_000); seed++) {
        Generated query = Generated.of(seed);
        String sent = query.template().parameters().isEmpty() ? examiner.sent(query) : "";
        if (sent.contains(LedgerSql.NOT_PROVEN)) {
          try {
            if (!examiner
                .unplanned(query, sent.replaceAll(IDENTITY, LAST_SHARD_FAILS_LATE))
                .rows()
                .isEmpty()) {
              unheard.add(seed + ": " + query);
            }
          } catch (SQLException e) {
            guarded += e.getMessage().contains(LedgerSql.NOT_PROVEN) ? 1 : 0;
          }
        }
      }
    }
    System.out.printf("%d guarded statements were ended%n", guarded);

    assertThat(unheard).isEmpty();
    assertThat(guarded).isGreaterThan(50);
  }
}
