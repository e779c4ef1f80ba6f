package dev.shardwise.it.differential;

/**
 * A column of a {@link Relation}.
 *
 * @param span about how many values it has, starting near zero
 * @param key whether it is, or poses as, a sharding column
 * @param hidden whether a star leaves it out
 */
record Column(String name, boolean text, int span, boolean key, boolean hidden) {
  static Column number(String name, int span) {
    return new Column(name, false, span, false, false);
  }

  static Column key(String name, int span) {
    return new Column(name, false, span, true, false);
  }

  static Column text(String name, int span) {
    return new Column(name, true, span, false, false);
  }

  Column hide() {
    return new Column(name, text, span, key, true);
  }

  Column as(String alias) {
    return new Column(alias, text, span, key, false);
  }
}
