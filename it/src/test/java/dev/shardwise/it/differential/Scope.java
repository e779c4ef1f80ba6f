package dev.shardwise.it.differential;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The columns that a FROM clause has brought in so far. A column is undetermined when a join was
 * free to choose among rows that differ in it; nothing may read it from then on.
 */
final class Scope {
  /** A column under its table's name or alias; the qualifier is empty after ARRAY JOIN. */
  record Field(String qualifier, Column column, String family) {
    String name() {
      return column.name();
    }

    String qualified() {
      return qualifier.isEmpty() ? name() : qualifier + "." + name();
    }
  }

  private final List<Field> fields = new ArrayList<>();
  private final Set<Field> undetermined = new HashSet<>();
  private final List<String> tableNames = new ArrayList<>();

  private int tables;

  List<Field> add(String qualifier, Relation relation) {
    List<Field> added =
        relation.columns().stream().map(c -> new Field(qualifier, c, relation.family())).toList();
    fields.addAll(added);
    tables++;
    String own = relation.sql().substring(relation.sql().indexOf('.') + 1);
    tableNames.add(own);
    return added;
  }

  void addElement(Column column, String family) {
    fields.add(new Field("", column, family));
  }

  void leaveUndetermined(List<Field> side, List<Field> except) {
    side.stream().filter(field -> !except.contains(field)).forEach(undetermined::add);
  }

  int tables() {
    return tables;
  }

  boolean readsATableTwice() {
    return Set.copyOf(tableNames).size() < tableNames.size();
  }

  List<Field> all() {
    return List.copyOf(fields);
  }

  boolean allDetermined() {
    return undetermined.isEmpty();
  }

  boolean has(String qualifier) {
    return fields.stream().anyMatch(field -> field.qualifier().equals(qualifier));
  }

  List<Field> readable() {
    return readable(field -> true);
  }

  List<Field> readable(Predicate<Field> wanted) {
    return fields.stream().filter(field -> !undetermined.contains(field)).filter(wanted).toList();
  }

  List<Field> numbers() {
    return readable(field -> !field.column().text());
  }

  /** A numeric column: with the given chance, a sharding column if there is one. */
  Field number(Dice dice, int keyPercent) {
    List<Field> keys = readable(field -> field.column().key());
    boolean offKey = keys.isEmpty() || dice.chance("off key", 100 - keyPercent);
    return dice.pick("column", offKey ? numbers() : keys);
  }

  /** The sharding columns that are not numbers. */
  List<Field> otherKeys() {
    return readable(field -> field.column().otherKey());
  }

  /** The sharding columns of the table that this field belongs to. */
  List<Field> keysBeside(Field field) {
    return readable(other -> other.column().key() && other.qualifier().equals(field.qualifier()));
  }

  /** Whether no other column has this one's name. */
  boolean namesOnly(Field field) {
    return fields.stream().filter(other -> other.name().equals(field.name())).count() == 1;
  }

  /** One of the ways to write a field. A bare name may mean another column, or an alias. */
  String spell(Dice dice, Field field) {
    boolean bare =
        tables == 1
            ? !dice.chance("qualified", 20)
            : dice.chance(
                "bare", namesOnly(field) ? 35 : allDetermined() ? (tables == 2 ? 10 : 2) : 0);
    String name = dice.chance("quoted", 3) ? "`" + field.name() + "`" : field.name();
    return bare || field.qualifier().isEmpty() ? name : field.qualifier() + "." + name;
  }
}
