package dev.shardwise.lint.check;

import dev.shardwise.lint.schema.OfflineCatalog;
import dev.shardwise.lint.source.Query;
import dev.shardwise.rewriter.catalog.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The schema that each statement meets. For a migration, that is the schema of its own moment. */
final class Moments {
  private final Catalog latest;
  private final Map<Key, Optional<Catalog>> known = new HashMap<>();

  /** A fix moves the offsets of a file, but neither adds a statement nor takes one away. */
  private record Key(String file, int statement) {}

  Moments(Catalog latest) {
    this.latest = latest;
  }

  /**
   * Those of the queries that are migrations. The first call must have the files as they are saved.
   */
  Map<Query, Catalog> of(List<Query> queries) {
    Map<Query, Catalog> catalogs = new HashMap<>();
    Map<String, Integer> counts = new HashMap<>();
    if (latest instanceof OfflineCatalog schema) {
      for (Query query : queries) {
        String file = query.place().file().name();
        known
            .computeIfAbsent(
                new Key(file, counts.merge(file, 1, Integer::sum)),
                key -> schema.before(query.place()))
            .ifPresent(catalog -> catalogs.put(query, catalog));
      }
    }
    return catalogs;
  }
}
