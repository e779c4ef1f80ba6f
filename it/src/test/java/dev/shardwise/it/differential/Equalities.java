package dev.shardwise.it.differential;

import dev.shardwise.it.differential.Scope.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The columns that a join pairs up, position by position. */
record Equalities(List<Field> left, List<Field> right) {
  /** Most often the sharding keys, whole or in part or crossed; else any numeric columns. */
  static Equalities between(Dice dice, Scope scope, Field anchor, Source source, JoinKind kind) {
    Scope other = new Scope();
    other.add(source.qualifier(), source.relation());
    // A choice among the left rows would leave no number determined.
    boolean byNumbers = kind.choosesLeft() || dice.chance("by numbers", 20);
    for (Field key : byNumbers ? List.<Field>of() : scope.otherKeys()) {
      for (Field match : other.otherKeys()) {
        if (key.column().type() == match.column().type()) {
          return new Equalities(List.of(key), List.of(match));
        }
      }
    }
    Field partner = other.number(dice.at("right"), kind == JoinKind.ASOF ? 30 : 80);
    List<Field> leftKeys = scope.keysBeside(anchor);
    List<Field> rightKeys = other.keysBeside(partner);
    if (leftKeys.size() == 2 && rightKeys.size() == 2 && !dice.chance("half a key", 25)) {
      boolean crossed = dice.chance("crossed", 15);
      return new Equalities(
          leftKeys, crossed ? List.of(rightKeys.get(1), rightKeys.get(0)) : rightKeys);
    }
    Field secondLeft = scope.number(dice.at("second left"), 0);
    Field secondRight = other.number(dice.at("second right"), 0);
    boolean distinct = !secondLeft.equals(anchor) && !secondRight.equals(partner);
    return distinct && dice.chance("second pair", 7)
        ? new Equalities(List.of(anchor, secondLeft), List.of(partner, secondRight))
        : new Equalities(List.of(anchor), List.of(partner));
  }

  /** About how many pairs of rows there are for each that matches. */
  double span() {
    double span = 1;
    for (int i = 0; i < left.size(); i++) {
      span *= Math.max(left.get(i).column().span(), right.get(i).column().span());
    }
    return span;
  }

  boolean sameNames() {
    return IntStream.range(0, left.size())
        .allMatch(i -> left.get(i).name().equals(right.get(i).name()));
  }

  String sql(Dice dice, Function<Field, String> spelling) {
    List<String> pairs = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      String a = spelling.apply(left.get(i));
      String b = spelling.apply(right.get(i));
      pairs.add(
          switch (dice.weighted("equality " + i, 65, 30, 3, 2)) {
            case 0 -> a + " = " + b;
            case 1 -> b + " = " + a;
            case 2 -> a + "==" + b;
            default -> "equals(" + a + ", " + b + ")";
          });
    }
    return String.join(" AND ", pairs);
  }
}
