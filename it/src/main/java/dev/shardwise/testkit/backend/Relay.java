package dev.shardwise.testkit.backend;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;

/**
 * Stands before a node's native port. The embedded engine aborts when a peer resets a native
 * connection, so the relay reads all that either side sends, and only ever half-closes.
 */
final class Relay implements Closeable {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final ServerSocket listener;
  private final InetSocketAddress target;
  private final Link link;

  Relay(ServerSocket listener, InetSocketAddress target, Link link) {
    this.link = link;
    this.listener = listener;
    this.target = target;
    inBackground(this::acceptAll);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void acceptAll() {
    try {
      while (true) {
        Socket peer = listener.accept();
        inBackground(() -> serve(peer));
      }
    } catch (IOException closed) {
      // The cluster has been closed.
    }
  }

  private void serve(Socket peer) {
    try (peer;
        Socket node = new Socket(target.getAddress(), target.getPort())) {
      peer.setTcpNoDelay(true);
      node.setTcpNoDelay(true);
      Thread replies = inBackground(() -> copy(node, peer, false));
      copy(peer, node, true);
      replies.join();
    } catch (IOException nodeIsDown) {
      // The peer sees its connection close, and tries another replica.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void copy(Socket from, Socket to, boolean toNode) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      InputStream in = from.getInputStream();
      boolean delivering = true;
      boolean queued = false;
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        long arrival = link.arrival(toNode, length, queued);
        queued = length == buffer.length;
        while (arrival - System.nanoTime() > 0) {
          LockSupport.parkNanos(arrival - System.nanoTime());
        }
        delivering = delivering && deliver(buffer, length, to);
      }
    } catch (IOException reset) {
      // The other side gets an orderly end of input in its place.
    }
    try {
      to.shutdownOutput();
    } catch (IOException gone) {
      // Nobody is left to tell.
    }
  }

  private static boolean deliver(byte[] buffer, int length, Socket to) {
    try {
      OutputStream out = to.getOutputStream();
      out.write(buffer, 0, length);
      return true;
    } catch (IOException gone) {
      return false;
    }
  }

  private static Thread inBackground(Runnable work) {
    Thread thread = new Thread(work, "shardwise-testkit-relay");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
