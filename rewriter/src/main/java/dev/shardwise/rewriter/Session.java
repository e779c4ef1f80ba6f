package dev.shardwise.rewriter;

import java.util.Map;
import java.util.Set;

/**
 * Where a statement will run.
 *
 * @param database what an unqualified table name belongs to
 * @param settings the server settings in force, from the profile, the URL and SET; only those in
 *     {@link #SETTINGS} are read. A query's own SETTINGS clause overrides them.
 * @param temporaryTables the session's temporary tables, which shadow other tables
 */
public record Session(String database, Map<String, String> settings, Set<String> temporaryTables) {
  /** The server settings that change a plan. */
  public static final Set<String> SETTINGS =
      Set.of(
          "enable_analyzer",
          "allow_experimental_analyzer",
          "readonly",
          "prefer_global_in_and_join",
          "join_default_strictness",
          "execute_exists_as_scalar_subquery",
          "enable_optimize_predicate_expression",
          "asterisk_include_alias_columns",
          "asterisk_include_materialized_columns",
          "distributed_group_by_no_merge");

  public Session {
    settings = Map.copyOf(settings);
    temporaryTables = Set.copyOf(temporaryTables);
  }

  /** A session with the server's default settings. */
  public static Session in(String database) {
    return new Session(database, Map.of(), Set.of());
  }
}
