package dev.shardwise.rewriter.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a statement stores the rows of its query. */
public sealed interface Target {
  /** Whether its text alone shows that it sends the rows to shards. */
  default boolean isSharded() {
    String engine =
        this instanceof Function function
            ? function.name()
            : this instanceof Created created ? created.engine() : "";
    return engine.matches("(?i)distributed|cluster(AllReplicas)?|remote(Secure)?");
  }

  /**
   * {@code INSERT INTO [database.]table [(columns)]}.
   *
   * @param columns empty for all of them; null where they are not plain names
   */
  record Named(@Nullable String database, String table, @Nullable List<String> columns)
      implements Target {}

  /** {@code INSERT INTO FUNCTION name(...)}. */
  record Function(String name) implements Target {}

  /** {@code CREATE TABLE ... ENGINE = engine AS}. */
  record Created(String engine) implements Target {}
}
