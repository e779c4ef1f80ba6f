package dev.shardwise.testkit.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RelayTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aPeerThatResetsLooksToTheNodeLikeOneThatReadsAllAndCloses() throws IOException {
    ServerSocket front = new ServerSocket(0, 1, LOOPBACK);
    try (ServerSocket back = new ServerSocket(0, 1, LOOPBACK);
        Relay ignored =
            new Relay(front, new InetSocketAddress(LOOPBACK, back.getLocalPort()), Link.LOOPBACK)) {
      Socket peer = new Socket(LOOPBACK, front.getLocalPort());
      try (Socket node = back.accept()) {
        peer.getOutputStream().write(7);
        assertThat(node.getInputStream().read()).isEqualTo(7);

        peer.setSoLinger(true, 0);
        peer.close();

        assertThat(node.getInputStream().read()).isEqualTo(-1);
        // More than the socket buffers hold: this would block or fail if nothing drained it.
        node.getOutputStream().write(new byte[32 << 20]);
      }
    }
  }
}
