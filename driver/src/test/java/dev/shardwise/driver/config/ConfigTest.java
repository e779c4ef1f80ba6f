package dev.shardwise.driver.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  @Test
  void withNoOptionsThePlannerHasItsOwnDefaults() throws SQLException {
    assertThat(Config.of(Map.of()).planner()).isEqualTo(Options.DEFAULTS);
  }

  @Test
  void valuesAreReadAsPeopleTypeThem() throws SQLException {
    Config config =
        Config.of(
            Map.of(
                "shardwise.mode",
                " Warn ",
                "shardwise.verify_wait",
                "0",
                "shardwise.verify_interval",
                "5 M",
                "shardwise.verify_max_rows",
                "1_000",
                "shardwise.catalog_refresh",
                ""));

    assertThat(config.mode()).isEqualTo(Mode.WARN);
    assertThat(config.verifyWait()).isZero();
    assertThat(config.limits())
        .isEqualTo(
            new CatalogLimits(
                Duration.ofSeconds(15), Duration.ofMinutes(5), Duration.ofSeconds(30), 1000, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mode            | strcit       | Did you mean strict?
          collocate       | off          | Did you mean shardwise.colocate?
          verifyWait      | 1s           | Did you mean shardwise.verify_wait?
          verify_wait     | 10           | with its unit
          verify_interval | 1ms          | from 100ms
          verify_timeout  | 999999999h   | to 168h
          verify_max_rows | -1           | whole number
          trust           | orders       | database.table
          trust           | a.b.c        | database.table
          placed_alike    | a.b.c,a.b.d  | each table only once
          disable         | filter-erly  | Did you mean filter-early?
          disable         | unparsed     | cannot be switched off
          """)
  void aBadOptionIsNamedWithWhatWouldBeRight(String name, String value, String advice) {
    assertThatThrownBy(() -> Config.of(Map.of("shardwise." + name, value)))
        .isInstanceOf(SQLException.class)
        .hasMessageContainingAll("shardwise." + name, advice);
  }

  @Test
  void tablesAreListedInGroupsAndMayBeQuoted() {
    Options options =
        PlannerOptions.parse(
            Map.of(
                "shardwise.trust",
                "d.a, `x,y`.`b.c`",
                "shardwise.placed_alike",
                "d.a.id,d.b.owner; d.c.k,d.e.k;"));

    assertThat(options.trusted())
        .containsOnly(new TableName("d", "a"), new TableName("x,y", "b.c"));
    assertThat(options.placedAlike())
        .containsExactly(
            Map.of(new TableName("d", "a"), "id", new TableName("d", "b"), "owner"),
            Map.of(new TableName("d", "c"), "k", new TableName("d", "e"), "k"));
  }

  @Test
  void theBroadcastLimitGoesOnlyWhenItIsNamed() {
    Options all = PlannerOptions.parse(Map.of("shardwise.disable", "all"));
    Options named = PlannerOptions.parse(Map.of("shardwise.disable", "large-broadcast"));

    assertThat(all.disabled()).contains(Rule.FILTER_EARLY).doesNotContain(Rule.LARGE_BROADCAST);
    assertThat(Options.DEFAULTS.withoutOptimisations()).isEqualTo(all);
    assertThat(named.withoutOptimisations().disabled())
        .contains(Rule.FILTER_EARLY, Rule.LARGE_BROADCAST);
  }

  @Test
  void theDocsListEachOptionWithItsDefault() throws IOException {
    List<String> documented =
        Files.readAllLines(Path.of("../docs/options.md")).stream()
            .filter(line -> line.startsWith("| `shardwise."))
            .map(line -> line.replace("`", "").split("\\|", -1))
            .map(cells -> cells[1].strip() + "=" + cells[2].strip())
            .toList();

    assertThat(documented)
        .containsExactlyElementsOf(
            Arrays.stream(Option.values())
                .map(option -> option.key() + "=" + option.defaultValue())
                .toList());
  }
}
