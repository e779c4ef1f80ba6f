package dev.shardwise.it.differential;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Makes a failing query small. Each step is the generator's own work, and so stays determined. */
final class Shrinker {
  private Shrinker() {}

  static Generated shrink(Generated failing, Predicate<Generated> stillFails) {
    Set<String> tried = new HashSet<>();
    Generated smallest = failing;
    Generated before;
    do {
      before = smallest;
      for (String choice : before.choices()) {
        Set<String> held = new HashSet<>(smallest.held());
        held.add(choice);
        Generated candidate = Generated.of(failing.seed(), failing.compatibility(), held);
        String text = candidate.toString();
        if (text.length() < smallest.toString().length()
            && tried.add(text)
            && stillFails.test(candidate)) {
          smallest = candidate;
        }
      }
    } while (!smallest.equals(before));
    return smallest;
  }
}
