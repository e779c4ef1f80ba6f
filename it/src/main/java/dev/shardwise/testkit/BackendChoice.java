package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.ContainerServers;
import dev.shardwise.testkit.backend.EmbeddedServers;
import dev.shardwise.testkit.backend.KitProperty;
import dev.shardwise.testkit.backend.Servers;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Picks the back end: the one in the code, else the one in the property, else by Docker. */
final class BackendChoice {
  private static final String FORCE_EMBEDDED = "-D" + KitProperty.BACKEND.key() + "=embedded";

  // Testcontainers reports an engine that refuses its API version as no engine at all.
  private static final String DOCKER_29 =
      " If Docker 29 or later is running, use Testcontainers 1.21.4 or 2.0.5, not 1.21.3.";

  private BackendChoice() {}

  static Backend of(ClusterSpec spec) {
    return of(spec, KitProperty.BACKEND.value(), ContainerServers::dockerAnswers);
  }

  static Backend of(ClusterSpec spec, Optional<String> property, BooleanSupplier dockerAnswers) {
    Backend forced =
        Optional.ofNullable(spec.backend())
            .or(() -> property.map(BackendChoice::parse))
            .orElse(null);
    if (forced == Backend.EMBEDDED) {
      return Backend.EMBEDDED;
    }
    if (dockerAnswers.getAsBoolean()) {
      return Backend.TESTCONTAINERS;
    }
    if (forced != null) {
      throw new ClusterException(
          "The Testcontainers back end was asked for, but Docker does not answer."
              + " Install and start Docker, or use the embedded back end."
              + DOCKER_29);
    }
    if (spec.image() != null) {
      throw new ClusterException(
          "The image %s needs Docker, which does not answer. Install and start Docker, or accept the embedded engine's version with %s."
                  .formatted(spec.image(), FORCE_EMBEDDED)
              + DOCKER_29);
    }
    return Backend.EMBEDDED;
  }

  static Servers servers(ClusterSpec spec, Backend backend) {
    String image =
        Optional.ofNullable(spec.image())
            .or(KitProperty.IMAGE::value)
            .orElse(ContainerServers.OFFICIAL_IMAGE);
    try {
      return switch (backend) {
        case EMBEDDED -> new EmbeddedServers(spec.nodes(), spec.link());
        case TESTCONTAINERS -> new ContainerServers(spec.nodes(), image, spec.keeper());
      };
    } catch (UncheckedIOException | IllegalStateException e) {
      throw new ClusterException(String.valueOf(e.getMessage()), e);
    }
  }

  private static Backend parse(String name) {
    return Arrays.stream(Backend.values())
        .filter(backend -> backend.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ClusterException(
                    "%s is '%s', but the back ends are embedded and testcontainers"
                        .formatted(KitProperty.BACKEND.key(), name)));
  }
}
