package dev.shardwise.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.catalog.Catalog;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A wrapper that inherited a default answer would hide the real one, and the compiler is silent.
 */
class CatalogWrappersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.shardwise.driver.catalog.CatalogView",
        "dev.shardwise.driver.planning.Answers$Recorder"
      })
  void theDriverPassesOnEachQuestion(Class<?> wrapper) {
    assertThat(inherited(wrapper)).isEmpty();
  }

  /** What a tool writes into a file is validated by nobody. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.shardwise.driver.catalog.LiveCatalog",
        "dev.shardwise.lint.live.CheckingCatalog"
      })
  void aToolPassesOnAllButThoseAboutProofs(Class<?> wrapper) {
    assertThat(inherited(wrapper)).containsExactlyInAnyOrder("provesPlacement", "proof");
  }

  private static Stream<String> inherited(Class<?> wrapper) {
    return Arrays.stream(wrapper.getMethods())
        .filter(
            method ->
                method.getDeclaringClass().isAssignableFrom(Catalog.class) && method.isDefault())
        .map(Method::getName);
  }
}
