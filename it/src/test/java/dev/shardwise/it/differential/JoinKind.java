package dev.shardwise.it.differential;

import java.util.Arrays;
import java.util.List;

/** Every kind and strictness of join whose answer can be determined, with its spellings. */
enum JoinKind {
  INNER(30, false, false, "JOIN", "INNER JOIN", "ALL INNER JOIN", "INNER ALL JOIN"),
  LEFT(18, false, false, "LEFT JOIN", "LEFT OUTER JOIN", "ALL LEFT JOIN"),
  RIGHT(8, false, false, "RIGHT JOIN", "RIGHT OUTER JOIN", "ALL RIGHT JOIN"),
  FULL(7, false, false, "FULL JOIN", "FULL OUTER JOIN"),
  COMMA(7, false, false, ","),
  CROSS(3, false, false, "CROSS JOIN"),
  LEFT_ANTI(3, false, false, "LEFT ANTI JOIN", "ANTI LEFT JOIN", "ANTI JOIN"),
  RIGHT_ANTI(2, false, false, "RIGHT ANTI JOIN", "ANTI RIGHT JOIN"),
  LEFT_ANY(5, false, true, "LEFT ANY JOIN", "ANY LEFT JOIN"),
  LEFT_SEMI(3, false, true, "LEFT SEMI JOIN", "SEMI LEFT JOIN", "SEMI JOIN"),
  RIGHT_ANY(2, true, false, "RIGHT ANY JOIN", "ANY RIGHT JOIN"),
  RIGHT_SEMI(2, true, false, "RIGHT SEMI JOIN", "SEMI RIGHT JOIN"),
  INNER_ANY(4, true, true, "ANY INNER JOIN", "INNER ANY JOIN", "ANY JOIN"),
  ASOF(6, false, true, "ASOF JOIN", "ASOF LEFT JOIN", "LEFT ASOF JOIN", "ASOF INNER JOIN");

  private final int weight;
  private final boolean choosesLeft;
  private final boolean choosesRight;
  private final String spellings;

  JoinKind(int weight, boolean choosesLeft, boolean choosesRight, String... spellings) {
    this.weight = weight;
    this.choosesLeft = choosesLeft;
    this.choosesRight = choosesRight;
    this.spellings = String.join("|", spellings);
  }

  static JoinKind of(Dice dice, boolean mayChoose) {
    List<JoinKind> kinds =
        Arrays.stream(values()).filter(kind -> mayChoose || !kind.chooses()).toList();
    return kinds.get(dice.weighted("kind", kinds.stream().mapToInt(k -> k.weight).toArray()));
  }

  /** Whether the server picks one of several matching left rows. */
  boolean choosesLeft() {
    return choosesLeft;
  }

  boolean choosesRight() {
    return choosesRight;
  }

  boolean chooses() {
    return choosesLeft || choosesRight;
  }

  boolean hasCondition() {
    return this != COMMA && this != CROSS;
  }

  String spell(Dice dice) {
    return dice.oneOf("spelling", spellings.split("\\|"));
  }
}
