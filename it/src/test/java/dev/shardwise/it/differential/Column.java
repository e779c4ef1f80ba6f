package dev.shardwise.it.differential;

/**
 * A column of a {@link Relation}.
 *
 * @param span about how many values it has, starting near zero
 * @param key whether it is a number that is, or poses as, a sharding column
 * @param hidden whether a star leaves it out
 */
record Column(String name, Type type, int span, boolean key, boolean hidden) {
  /** The last two are sharding columns, and are paired only with their like. */
  enum Type {
    NUMBER,
    TEXT,
    TEXT_KEY,
    UUID_KEY
  }

  static Column number(String name, int span) {
    return new Column(name, Type.NUMBER, span, false, false);
  }

  static Column key(String name, int span) {
    return new Column(name, Type.NUMBER, span, true, false);
  }

  static Column text(String name, int span) {
    return of(name, Type.TEXT, span);
  }

  static Column of(String name, Type type, int span) {
    return new Column(name, type, span, false, false);
  }

  boolean text() {
    return type != Type.NUMBER;
  }

  boolean otherKey() {
    return type == Type.TEXT_KEY || type == Type.UUID_KEY;
  }

  Column hide() {
    return new Column(name, type, span, key, true);
  }

  Column as(String alias) {
    return new Column(alias, type, span, key, false);
  }
}
