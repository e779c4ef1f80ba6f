package dev.shardwise.testkit.backend;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user may set from outside the code, as a system property or in the environment. */
public enum KitProperty {
  BACKEND,
  IMAGE,
  CACHE;

  /** The name of the system property. */
  public String key() {
    return "shardwise.testkit." + name().toLowerCase(Locale.ROOT);
  }

  /** The system property, or else the environment variable. A blank one counts as not set. */
  public Optional<String> value() {
    return given(System.getProperty(key()))
        .or(() -> given(System.getenv("SHARDWISE_TESTKIT_" + name())));
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
  }
}
