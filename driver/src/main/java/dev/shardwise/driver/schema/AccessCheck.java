package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the server whether the definition of a view that runs with its reader's rights may stand in
 * for it. Policies on the definition's tables apply either way. What a query would lose is the
 * view's own grant and row policies, and it may need columns that the view leaves unread.
 */
public record AccessCheck(TableName view, String select) {
  /** It runs on the threads that statements wait for. */
  static final Duration LIMIT = Duration.ofSeconds(3);

  private static final Logger LOG = LoggerFactory.getLogger(AccessCheck.class);

  ViewAccess verdict(Lookups lookups, ServerInfo server) {
    // CHECK GRANT came with 24.12.
    if (Definition.hidesSecret(select) || !server.version().atLeast(24, 12)) {
      return ViewAccess.UNKNOWN;
    }
    try {
      List<String> granted = lookups.lines(LIMIT, checkGrant());
      if (granted.equals(List.of("1"))) {
        return byPolicies(lookups, server);
      }
      return granted.equals(List.of("0")) ? ViewAccess.NOT_GRANTED : ViewAccess.UNKNOWN;
    } catch (SQLException e) {
      // The server's message may quote the definition.
      LOG.debug("Could not check the rights on {}: error {}", view, ErrorCodes.of(e));
      return ViewAccess.UNKNOWN;
    }
  }

  /** The server stores a definition with the database of each table; a bare name is a CTE's. */
  String checkGrant() {
    Tokens text = Tokens.of(select);
    Stream<TableName> tables =
        text.tableNames().stream()
            .filter(name -> name.length() == 3)
            .map(name -> new TableName(text.value(name.from()), text.value(name.to() - 1)));
    return Stream.concat(Stream.of(view), tables)
        .distinct()
        .map(table -> "SELECT ON " + table.sql())
        .collect(Collectors.joining(", ", "CHECK GRANT ", ""));
  }

  private ViewAccess byPolicies(Lookups lookups, ServerInfo server) throws SQLException {
    ViewAccess listed = byListedPolicies(lookups, server);
    if (listed == ViewAccess.SAME) {
      return listed;
    }
    // A listed policy may be for other users.
    ViewAccess seen = PolicyProbe.verdict(view, select, lookups, server.settings());
    return seen == ViewAccess.UNKNOWN ? listed : seen;
  }

  private ViewAccess byListedPolicies(Lookups lookups, ServerInfo server) throws SQLException {
    String from =
        "system.row_policies WHERE database = %s AND %s%s"
            .formatted(
                Quoting.string(view.database()),
                // A policy on a whole database names no table.
                Row.among("table", List.of("", view.table())),
                server.settings().forLoad());
    try {
      return lookups.load(from, "short_name").isEmpty() ? ViewAccess.SAME : ViewAccess.ROW_POLICY;
    } catch (SQLException e) {
      if (ErrorCodes.of(e) == ErrorCodes.ACCESS_DENIED) {
        return ViewAccess.UNKNOWN;
      }
      throw e;
    }
  }
}
