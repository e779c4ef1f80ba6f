package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Relation;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** The user's limits, which a set, a DISTINCT or a read that a plan adds must not run into. */
record Limits(Context context) {
  /** Sizes are rough, so a limit must leave this much room. */
  private static final int MARGIN = 4;

  private static final int BYTES_A_ROW = 256;

  /** What the server limits, in rows and in bytes. */
  enum Of {
    SET(Setting.MAX_ROWS_IN_SET, Setting.MAX_BYTES_IN_SET, Setting.SET_OVERFLOW_MODE),
    DISTINCT(
        Setting.MAX_ROWS_IN_DISTINCT,
        Setting.MAX_BYTES_IN_DISTINCT,
        Setting.DISTINCT_OVERFLOW_MODE),
    JOIN(Setting.MAX_ROWS_IN_JOIN, Setting.MAX_BYTES_IN_JOIN, Setting.JOIN_OVERFLOW_MODE),
    TRANSFER(
        Setting.MAX_ROWS_TO_TRANSFER,
        Setting.MAX_BYTES_TO_TRANSFER,
        Setting.TRANSFER_OVERFLOW_MODE),
    READ(Setting.MAX_ROWS_TO_READ, Setting.MAX_BYTES_TO_READ, Setting.READ_OVERFLOW_MODE),
    LEAF_READ(
        Setting.MAX_ROWS_TO_READ_LEAF,
        Setting.MAX_BYTES_TO_READ_LEAF,
        Setting.READ_OVERFLOW_MODE_LEAF);

    private final Setting rows;
    private final Setting bytes;
    private final Setting mode;

    Of(Setting rows, Setting bytes, Setting mode) {
      this.rows = rows;
      this.bytes = bytes;
      this.mode = mode;
    }
  }

  /**
   * The limit that so many rows could run into, or null. No estimate will do where passing the
   * limit would cut rows off in silence, or fail a write, which is never sent twice.
   */
  @Nullable Setting inTheWay(Of limited, DoubleSupplier rows) {
    Settings settings = context.server.settings;
    for (Setting setting : List.of(limited.rows, limited.bytes)) {
      double limit = settings.limit(setting);
      if (limit == Double.POSITIVE_INFINITY) {
        continue;
      }
      int unit = setting == limited.rows ? 1 : BYTES_A_ROW;
      if (settings.mayBe(limited.mode, "break")
          || context.writes()
          || !(rows.getAsDouble() * unit * MARGIN <= limit)) {
        return setting;
      }
    }
    return null;
  }

  boolean allow(Of limited, double rows) {
    return inTheWay(limited, () -> rows) == null;
  }

  /** Why GLOBAL may not send this, or null if it may. */
  @Nullable String againstSending(Relation relation) {
    Setting limit = inTheWay(Of.TRANSFER, () -> new Sizes(context).rows(relation));
    return limit == null ? null : limit + " could refuse or cut short what GLOBAL sends";
  }
}
