package dev.shardwise.driver.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The watches of one catalog, by Distributed table. Thread-safe. */
final class PlacementWatches {
  private static final int MOST = 20_000;

  private final PlacementWatch.Host host;
  private final Cache<TableName, PlacementWatch> watches =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MOST).build();

  PlacementWatches(PlacementWatch.Host host) {
    this.host = host;
  }

  /** A watch of the same table with another subject is dropped, with all that it knew. */
  PlacementWatch of(ProofSubject subject) {
    PlacementWatch known = known(subject);
    return known != null
        ? known
        : Objects.requireNonNull(
            watches
                .asMap()
                .merge(
                    subject.table(),
                    new PlacementWatch(subject, host),
                    (old, made) -> old.subject().equals(subject) ? old : made));
  }

  @Nullable PlacementWatch known(ProofSubject subject) {
    PlacementWatch watch = watches.getIfPresent(subject.table());
    return watch != null && watch.subject().equals(subject) ? watch : null;
  }

  void outdate(Predicate<PlacementWatch> test) {
    for (PlacementWatch watch : watches.asMap().values()) {
      if (test.test(watch)) {
        watch.outdate();
        host.changed();
      }
    }
  }

  void abandonSteps() {
    watches.asMap().values().forEach(PlacementWatch::abandonSteps);
  }
}
