package dev.shardwise.it.differential;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * The generator's choices. Each has a path and depends on that and the seed alone, so that one
 * choice can be changed while the rest of the query stays as it was. A path that is held, and all
 * below it, gives the plainest choice: false, zero, or the first of a list.
 */
final class Dice {
  private final long state;
  private final String path;
  private final boolean plain;
  private final Set<String> held;
  private final Set<String> thrown;

  private Dice(long state, String path, boolean plain, Set<String> held, Set<String> thrown) {
    this.state = state;
    this.path = path;
    this.plain = plain;
    this.held = held;
    this.thrown = thrown;
  }

  static Dice of(long seed, Set<String> held) {
    return new Dice(new SplittableRandom(seed).nextLong(), "", false, held, new LinkedHashSet<>());
  }

  /** The choices for one part of the query. */
  Dice at(String part) {
    Dice child = child(part);
    if (!child.plain) {
      thrown.add(child.path);
    }
    return child;
  }

  int below(String choice, int bound) {
    Dice child = child(choice);
    int value = child.plain ? 0 : (int) (new SplittableRandom(child.state).nextDouble() * bound);
    if (value != 0) {
      thrown.add(child.path);
    }
    return value;
  }

  boolean chance(String choice, int percent) {
    return weighted(choice, 100 - percent, percent) == 1;
  }

  /** The index of one of the weights. */
  int weighted(String choice, int... weights) {
    int total = 0;
    for (int weight : weights) {
      total += weight;
    }
    int left = below(choice, total);
    int index = 0;
    while (left >= weights[index]) {
      left -= weights[index++];
    }
    if (index == 0) {
      thrown.remove(path + "/" + choice);
    }
    return index;
  }

  <T> T pick(String choice, List<T> values) {
    return values.get(below(choice, values.size()));
  }

  String oneOf(String choice, String... values) {
    return pick(choice, List.of(values));
  }

  /** The paths that could be held to make the query plainer, each part before its choices. */
  List<String> thrown() {
    return List.copyOf(thrown);
  }

  private Dice child(String name) {
    String childPath = path + "/" + name;
    long childState = new SplittableRandom(state * 31 + name.hashCode()).nextLong();
    return new Dice(childState, childPath, plain || held.contains(childPath), held, thrown);
  }
}
