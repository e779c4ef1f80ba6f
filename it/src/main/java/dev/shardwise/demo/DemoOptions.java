package dev.shardwise.demo;

import java.util.Iterator;
import java.util.List;

record DemoOptions(int shards, boolean keep, boolean help) {
  private static final int MIN_SHARDS = 2;
  private static final int MAX_SHARDS = 16;

  static final String USAGE =
      """
      Usage: bin/demo [--shards N] [--keep]
        --shards N  how many shards to start, from %d to %d (default 4)
        --keep      leave the cluster up, and print its nodes' URLs"""
          .formatted(MIN_SHARDS, MAX_SHARDS);

  static DemoOptions parse(List<String> arguments) {
    int shards = 4;
    boolean keep = false;
    boolean help = false;
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String argument = rest.next();
      switch (argument) {
        case "--shards" -> shards = shardCount(rest.hasNext() ? rest.next() : "");
        case "--keep" -> keep = true;
        case "--help", "-h" -> help = true;
        default -> throw new IllegalArgumentException("Unknown argument: " + argument);
      }
    }
    return new DemoOptions(shards, keep, help);
  }

  private static int shardCount(String text) {
    int shards = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
    if (shards < MIN_SHARDS || shards > MAX_SHARDS) {
      throw new IllegalArgumentException(
          "--shards takes a number from %d to %d, not '%s'"
              .formatted(MIN_SHARDS, MAX_SHARDS, text));
    }
    return shards;
  }
}
