package dev.shardwise.lint.live;

/** Told how far long work has come. */
public interface Progress {
  void at(int done, int total, String what);
}
