package dev.shardwise.lint.source;

import java.util.HashMap;
import java.util.Map;

/** Server settings, where a later choice overrides an earlier one. */
public final class SessionSettings {
  private SessionSettings() {}

  public static Map<String, String> overridden(
      Map<String, String> base, Map<String, String> changes) {
    Map<String, String> all = new HashMap<>(base);
    changes.forEach((name, value) -> all.put(currentName(name), value));
    return Map.copyOf(all);
  }

  /** One setting has two names, and the planner prefers the newer. */
  private static String currentName(String name) {
    return name.equals("allow_experimental_analyzer") ? "enable_analyzer" : name;
  }
}
