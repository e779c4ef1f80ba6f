package dev.shardwise.driver.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class WaitingConnectionsTest {
  private static final Connection CONNECTION =
      (Connection)
          Proxy.newProxyInstance(
              WaitingConnectionsTest.class.getClassLoader(),
              new Class<?>[] {Connection.class},
              (self, method, arguments) -> null);

  private final WaitingConnections waiting = new WaitingConnections();

  @Test
  void aConnectionThatItsOwnerHasTakenBackIsNotUsed() throws SQLException {
    WaitingConnections.Offer offer = waiting.offer(CONNECTION, false);
    assertThat(waiting.use(true, connection -> "used")).contains("used");

    offer.close();
    assertThat(waiting.use(true, connection -> "used")).isEmpty();
  }

  @Test
  @Timeout(30)
  void itsOwnerGetsItBackOnlyWhenTheLookUpHasEnded() throws Exception {
    Thread owner = new Thread(waiting.offer(CONNECTION, false)::close);

    Optional<Thread.State> meanwhile =
        waiting.use(
            true,
            connection -> {
              owner.start();
              while (owner.getState() != Thread.State.WAITING && owner.isAlive()) {
                Thread.onSpinWait();
              }
              return owner.getState();
            });

    assertThat(meanwhile).contains(Thread.State.WAITING);
    owner.join();
  }
}
