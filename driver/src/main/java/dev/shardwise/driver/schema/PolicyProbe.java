package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a row policy on a view without {@code system.row_policies}. The server explains a read of
 * the view and a read of its definition: a policy that applies to this user is one filter more.
 *
 * @param explain the words that begin the EXPLAIN
 * @param settings set where the user may
 * @param filter found in each line that stands for a filter
 */
record PolicyProbe(String explain, Map<String, String> settings, Pattern filter) {
  private static final Logger LOG = LoggerFactory.getLogger(PolicyProbe.class);

  /** Runs only scalar subqueries, but does not open a parameterized view. */
  private static final PolicyProbe QUERY_TREE =
      new PolicyProbe(
          "EXPLAIN QUERY TREE",
          Map.of(
              LookupSettings.INLINE_VIEWS,
              "1",
              "enable_analyzer",
              "1",
              "distributed_product_mode",
              "allow"),
          Pattern.compile("^ *WHERE$"));

  /** Runs GLOBAL subqueries too. Without its setting, a join of Distributed tables stops it. */
  private static final PolicyProbe PLAN =
      new PolicyProbe(
          "EXPLAIN PLAN optimize = 0",
          Map.of("enable_analyzer", "1", "distributed_product_mode", "allow"),
          Pattern.compile("^\\W*Filter \\("));

  static ViewAccess verdict(TableName view, String select, Lookups lookups, LookupSettings user) {
    SampleCall call = SampleCall.of(view, select);
    boolean inlines =
        !call.parameterized() && user.changeable() && user.serverHas(LookupSettings.INLINE_VIEWS);
    PolicyProbe probe = inlines ? QUERY_TREE : PLAN;
    try {
      List<String> ofView = probe.lines(call.view(), lookups, user);
      List<String> ofDefinition = probe.lines("(" + call.definition() + ")", lookups, user);
      boolean leftClosed = inlines && ofView.stream().anyMatch(line -> readsAsTable(line, view));
      if (ofView.isEmpty() || ofDefinition.isEmpty() || leftClosed) {
        return ViewAccess.UNKNOWN;
      }
      long more = probe.filters(ofView) - probe.filters(ofDefinition);
      if (more == 0) {
        return ViewAccess.SAME;
      }
      return more > 0 ? ViewAccess.ROW_POLICY : ViewAccess.UNKNOWN;
    } catch (SQLException e) {
      // The server's message may quote the definition.
      LOG.debug("Could not explain a read of {}: error {}", view, ErrorCodes.of(e));
      return ViewAccess.UNKNOWN;
    }
  }

  private static boolean readsAsTable(String line, TableName view) {
    return (line + ",").contains("table_name: " + view + ",");
  }

  private List<String> lines(String source, Lookups lookups, LookupSettings user)
      throws SQLException {
    String clause = user.forCheck(AccessCheck.LIMIT, settings);
    return lookups.lines(AccessCheck.LIMIT, explain + " SELECT 1 FROM " + source + clause);
  }

  private long filters(List<String> lines) {
    return lines.stream().filter(filter.asPredicate()).count();
  }
}
