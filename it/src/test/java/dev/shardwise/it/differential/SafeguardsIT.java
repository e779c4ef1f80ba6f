package dev.shardwise.it.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.differential.Verdict.Kind;
import dev.shardwise.it.planner.Annex;
import dev.shardwise.rewriter.Plan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The generator has teeth: it catches the planner with any one safety condition switched off. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("long")
class SafeguardsIT {
  /** The seeds of a default run of {@code bin/differential}. */
  private static final int SEEDS = 20_000;

  private record Planned(Generated query, String sql) {}

  private final List<Planned> planned = new ArrayList<>();
  private Examiner examiner;
  private Plans plans;

  @BeforeAll
  void connect() throws SQLException {
    examiner = new Examiner(Annex.server());
    plans = new Plans(Annex.server());
  }

  @AfterAll
  void disconnect() throws SQLException {
    plans.close();
    examiner.close();
  }

  @ParameterizedTest
  @EnumSource
  void aGeneratedQueryGoesWrongWithout(Safeguard safeguard) {
    WeakenedPlanner planner = new WeakenedPlanner(safeguard);
    Optional<Generated> witness =
        IntStream.range(0, SEEDS)
            .mapToObj(this::planned)
            .filter(normal -> goesWrong(normal, planner))
            .map(Planned::query)
            .findFirst();

    assertThat(witness).as("a query that needs %s", safeguard).isPresent();
    System.out.printf("%s is caught by seed %d%n", safeguard, witness.get().seed());
  }

  private Planned planned(int index) {
    if (index == planned.size()) {
      Generated query = Generated.of(index + 1L);
      planned.add(new Planned(query, plans.of(query, true).sql()));
    }
    return planned.get(index);
  }

  /** Only a query whose text changes is run, and it counts only if the whole planner is right. */
  private boolean goesWrong(Planned normal, WeakenedPlanner planner) {
    Generated query = normal.query();
    Plan weakened = plans.of(query, planner);
    return weakened.safe()
        && !weakened.sql().equals(normal.sql())
        && examiner.asPlanned(query, weakened).fails()
        && examiner.asPlanned(query, plans.of(query, true)).kind() == Kind.AGREES;
  }
}
