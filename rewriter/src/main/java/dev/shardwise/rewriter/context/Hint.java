package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.text.Tokens;

/** What a {@code shardwise:} comment asks of the planner. */
public enum Hint {
  NONE,
  OFF,
  /** Takes placement on trust. Every other condition still holds. */
  COLOCATE,
  /** Shuffles what cannot be colocated, whatever that costs. */
  SHUFFLE,
  BROADCAST,
  GATHER,
  MISTYPED;

  public static Hint in(Tokens tokens) {
    Hint found = NONE;
    for (String text : tokens.hints()) {
      Hint hint =
          switch (text) {
            case "off", "keep" -> OFF;
            case "colocate" -> COLOCATE;
            case "shuffle" -> SHUFFLE;
            case "broadcast" -> BROADCAST;
            case "gather" -> GATHER;
            // "ignore RULE" speaks to the linter.
            default -> text.startsWith("ignore") ? NONE : MISTYPED;
          };
      if (hint == OFF) {
        return OFF;
      }
      if (hint != NONE) {
        found = found == NONE || found == hint ? hint : MISTYPED;
      }
    }
    return found;
  }
}
