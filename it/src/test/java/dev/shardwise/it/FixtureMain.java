package dev.shardwise.it;

import dev.shardwise.testkit.Node;

/** Keeps the fixture cluster up for experiments by hand, until this process is ended. */
public final class FixtureMain {
  private FixtureMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    for (Node node : Fixture.cluster().nodes()) {
      System.out.println(node + ": " + node.httpUri() + " (native " + node.peerAddress() + ")");
    }
    System.out.println(Fixture.url());
    Thread.currentThread().join();
  }
}
