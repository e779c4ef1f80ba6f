package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendChoiceTest {
  private final ClusterBuilder builder = ShardedCluster.builder();

  private Backend choose(String property, boolean docker) {
    return BackendChoice.of(builder.spec(), Optional.ofNullable(property), () -> docker);
  }

  @ParameterizedTest
  @CsvSource({
    ", true, TESTCONTAINERS",
    ", false, EMBEDDED",
    "Embedded, true, EMBEDDED",
    "testcontainers, true, TESTCONTAINERS"
  })
  void thePropertyDecidesAndElseDocker(String property, boolean docker, Backend expected) {
    assertThat(choose(property, docker)).isEqualTo(expected);
  }

  @Test
  void theCodeOutranksTheProperty() {
    builder.backend(Backend.EMBEDDED);

    assertThat(choose("testcontainers", true)).isEqualTo(Backend.EMBEDDED);
  }

  @Test
  void aForcedBackEndIsNeverSwappedForTheOther() {
    assertThatThrownBy(() -> choose("testcontainers", false))
        .hasMessageContaining("Install and start Docker");
  }

  @Test
  void anImageIsNotSilentlySwappedForTheEmbeddedVersion() {
    builder.image("clickhouse/clickhouse-server:24.3");

    assertThatThrownBy(() -> choose(null, false)).hasMessageContaining("24.3 needs Docker");
    assertThat(choose("embedded", false)).isEqualTo(Backend.EMBEDDED);
  }

  @Test
  void anUnknownNameListsTheBackEnds() {
    assertThatThrownBy(() -> choose("docker", true))
        .hasMessageContainingAll("'docker'", "embedded and testcontainers");
  }
}
