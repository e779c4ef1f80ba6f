package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.scope.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's limits, which a set, a DISTINCT or a read that a plan adds must not run into. */
record Limits(Context context) {
  /** Sizes are rough, so a limit must leave this much room. */
  private static final int MARGIN = 4;

  private static final int BYTES_A_ROW = 256;
  private static final int BYTES_A_KEY = 8;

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
    Setting limit =
        settings.mayBeOn(limited.rows)
            ? limited.rows
            : settings.mayBeOn(limited.bytes) ? limited.bytes : null;
    return limit == null || settings.mayBe(limited.mode, "break") || context.writes()
        ? limit
        : reached(limited, rows.getAsDouble(), BYTES_A_ROW).orElse(null);
  }

  boolean allow(Of limited, double rows) {
    return inTheWay(limited, () -> rows) == null;
  }

  /**
   * A cluster counts otherwise than one node, so a limit may cut rows off that it would not there.
   */
  List<Choice> silentCuts() {
    List<Choice> doubts = new ArrayList<>();
    for (Of limited : List.of(Of.READ, Of.LEAF_READ, Of.JOIN)) {
      if (context.server.settings.mayBe(limited.mode, "break")) {
        reached(limited, allRows(), BYTES_A_ROW)
            .map(
                limit ->
                    "The server counts "
                        + limit
                        + " otherwise on a cluster, and with "
                        + limited.mode
                        + " = 'break' may leave rows out in silence.")
            .ifPresent(
                reason -> doubts.add(Choice.doubt(Site.STATEMENT, Rule.UNSAFE_SETTING, reason)));
      }
    }
    return doubts;
  }

  /** Each shard's read of a whole right side counts, so a query that one node allows may fail. */
  List<Choice> repeatedReads(Site site, Relation right, int shards) {
    List<Choice> doubts = new ArrayList<>(0);
    Settings settings = context.server.settings;
    for (Of limited : List.of(Of.READ, Of.LEAF_READ)) {
      if (settings.mayBeOn(limited.rows) || settings.mayBeOn(limited.bytes)) {
        double copies = new Sizes(context).rows(right) * (shards + 1) * 2;
        reached(limited, copies, BYTES_A_KEY)
            // Where whole tables would pass it, the query counts on filters, whose effect is
            // unknown.
            .filter(limit -> allRows() <= settings.limit(limit))
            .map(
                limit ->
                    "Every shard reads all of "
                        + right.label()
                        + ", and together they may pass "
                        + limit
                        + ".")
            .ifPresent(reason -> doubts.add(Choice.doubt(site, Rule.UNSAFE_SETTING, reason)));
      }
    }
    return doubts;
  }

  private Optional<Setting> reached(Of limited, double rows, int bytesARow) {
    return Stream.of(limited.rows, limited.bytes)
        .filter(context.server.settings::mayBeOn)
        .filter(
            limit ->
                !(rows * (limit == limited.rows ? 1 : bytesARow) * MARGIN
                    <= context.server.settings.limit(limit)))
        .findFirst();
  }

  /** The rows of all the tables that the statement reads. */
  private double allRows() {
    Sizes sizes = new Sizes(context);
    return context
        .relations()
        .filter(
            relation ->
                !(relation instanceof Relation.Derived || relation instanceof Relation.Anywhere))
        .mapToDouble(sizes::rows)
        .sum();
  }

  /** Why GLOBAL may not send this, or null if it may. */
  @Nullable String againstSending(Relation relation) {
    Setting limit = inTheWay(Of.TRANSFER, () -> new Sizes(context).rows(relation));
    return limit == null ? null : limit + " could refuse or cut short what GLOBAL sends";
  }
}
