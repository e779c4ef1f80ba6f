package dev.shardwise.driver.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.session.SessionState;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The look-ups are closed, and so throw if they are used. */
class OldServerTest {
  private final Lookups closed = new Lookups();
  private final ServerInfo server =
      new ServerInfo(
          ServerVersion.parse("18.16.1"),
          new SessionState(Map.of(), Set.of(), Set.of(), Set.of(), ""),
          new LookupSettings(Map.of()),
          Map.of(),
          Map.of(),
          Map.of());

  @Test
  void itIsNotAskedForFunctions() throws SQLException {
    assertThat(SqlFunctions.read(closed, server).lambdas()).isEmpty();
  }

  @Test
  void itIsNotAskedForRights() {
    assertThat(new AccessCheck(new TableName("d", "v"), "SELECT 1").verdict(closed, server))
        .isEqualTo(ViewAccess.UNKNOWN);
  }
}
