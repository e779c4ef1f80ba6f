package dev.shardwise.testkit;

import static dev.shardwise.testkit.Clauses.isAny;

import dev.shardwise.rewriter.text.Tokens;

/** Refuses, before any of it runs, a script that would fail obscurely or do something else. */
final class ScriptLimits {
  private ScriptLimits() {}

  static void check(Script script, ClusterSpec spec, Backend backend, int node) {
    for (Script.Statement statement : script.statements()) {
      try {
        check(Tokens.of(statement.sql()), spec, backend, node);
      } catch (ClusterException e) {
        throw script.place(statement).refusal(String.valueOf(e.getMessage()));
      }
    }
  }

  private static void check(Tokens tokens, ClusterSpec spec, Backend backend, int node) {
    if (isAny(tokens, 0, "USE", "SET")) {
      throw new ClusterException(
          "USE and SET would not last, as each statement has a session of its own."
              + " Qualify the names or add a SETTINGS clause, or set the cluster's database and settings.");
    }
    if (backend == Backend.EMBEDDED && managesAccess(tokens)) {
      throw new ClusterException(
          "The embedded back end cannot manage access by SQL."
              + " Declare users with the cluster, or use the Testcontainers back end.");
    }
    if (!spec.hasKeeperOn(backend)) {
      KeeperLimits.check(tokens, spec, node);
    }
  }

  private static boolean managesAccess(Tokens tokens) {
    int object = tokens.is(1, "OR") ? 3 : 1;
    return isAny(tokens, 0, "GRANT", "REVOKE")
        || (isAny(tokens, 0, "CREATE", "ALTER", "DROP")
            && isAny(
                tokens, object, "USER", "ROLE", "QUOTA", "POLICY", "ROW", "PROFILE", "SETTINGS"));
  }
}
