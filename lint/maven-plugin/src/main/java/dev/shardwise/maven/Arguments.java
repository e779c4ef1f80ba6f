package dev.shardwise.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command line. What is not configured is left out, so that its default applies. */
final class Arguments {
  private final List<String> words = new ArrayList<>();

  Arguments(String command) {
    words.add(command);
  }

  Arguments flag(String name, boolean set) {
    if (set) {
      words.add(name);
    }
    return this;
  }

  Arguments option(String name, @Nullable Object value) {
    return flag(name + "=" + value, value != null);
  }

  Arguments each(String name, List<?> values) {
    values.forEach(value -> option(name, value));
    return this;
  }

  Arguments pairs(String name, Map<String, String> pairs) {
    pairs.forEach((key, value) -> option(name, key + "=" + value));
    return this;
  }

  String[] endingWith(List<?> operands) {
    operands.forEach(operand -> words.add(operand.toString()));
    return words.toArray(String[]::new);
  }
}
