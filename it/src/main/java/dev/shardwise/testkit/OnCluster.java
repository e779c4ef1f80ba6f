package dev.shardwise.testkit;

import static dev.shardwise.testkit.Clauses.areAt;
import static dev.shardwise.testkit.Clauses.isAny;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;

/** A statement's {@code ON CLUSTER} clause, which starts at that token. */
record OnCluster(Tokens tokens, int at) {
  private static final String[] STATEMENTS = {
    "CREATE",
    "ALTER",
    "DROP",
    "UNDROP",
    "RENAME",
    "TRUNCATE",
    "ATTACH",
    "DETACH",
    "OPTIMIZE",
    "EXCHANGE",
    "SYSTEM",
    "DELETE",
    "UPDATE",
    "REPLACE",
    "KILL",
    "BACKUP",
    "RESTORE"
  };

  static Optional<OnCluster> in(Tokens tokens) {
    if (!isAny(tokens, 0, STATEMENTS)) {
      return Optional.empty();
    }
    // It stands before any query, where "ON cluster IN (1)" is a join's condition.
    return Clauses.upTo(tokens, 0, "SELECT", "WHERE", "JOIN")
        .filter(at -> tokens.is(at, "ON"))
        // CREATE INDEX i ON cluster names a table.
        .skip(isAny(tokens, 0, "CREATE", "DROP") && tokens.is(1, "INDEX") ? 1 : 0)
        .filter(at -> areAt(tokens, at, "ON", "CLUSTER"))
        .filter(at -> tokens.kind(at + 2).isName() || tokens.kind(at + 2) == TokenKind.STRING)
        .mapToObj(at -> new OnCluster(tokens, at))
        .findFirst();
  }

  /** The cluster's name as it is written. It may hold macros. */
  String name() {
    return tokens.value(at + 2);
  }

  /** The shards that it means to the node that gets the statement. */
  List<Shard> shards(ClusterSpec spec, int initiator) {
    String cluster = Macros.of(spec, initiator).expand(name());
    List<Shard> shards = spec.clusters().get(cluster);
    if (shards == null) {
      throw new ClusterException(
          "There is no cluster %s, only %s. Give the builder that name(...), or one more cluster(...)."
              .formatted(cluster, String.join(", ", spec.clusters().keySet())));
    }
    return shards;
  }

  /** The statement that each node runs. */
  Tokens removed() {
    String sql = tokens.sql();
    return Tokens.of(sql.substring(0, tokens.start(at)) + sql.substring(tokens.end(at + 2)));
  }
}
