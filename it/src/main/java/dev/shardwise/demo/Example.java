package dev.shardwise.demo;

/** A query, with {@code %s} where a user would write GLOBAL. */
record Example(String title, String template) {
  String sql() {
    return template.formatted("");
  }

  String withGlobal() {
    return template.formatted("GLOBAL ");
  }
}
