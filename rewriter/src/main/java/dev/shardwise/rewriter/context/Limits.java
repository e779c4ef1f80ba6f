package dev.shardwise.rewriter.context;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The user's limits, which a set, a DISTINCT or a read that a plan adds must not run into. */
public final class Limits {
  /** Sizes are rough, so a limit must leave this much room. */
  private static final int MARGIN = 4;

  private static final int BYTES_A_ROW = 256;
  private static final int BYTES_A_KEY = 8;

  /** What the server limits, in rows and in bytes. */
  public enum Of {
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

  private final Context context;
  private final Settings settings;
  private final Sizes sizes;
  private @Nullable Double allRows;

  public Limits(Context context) {
    this.context = context;
    this.settings = context.settings();
    this.sizes = new Sizes(context);
  }

  /**
   * The limit that so many rows could run into, or null. No estimate will do where passing the
   * limit would cut rows off in silence, or fail a write, which is never sent twice.
   */
  public @Nullable Setting inTheWay(Of limited, DoubleSupplier rows) {
    Setting limit =
        settings.mayBeOn(limited.rows)
            ? limited.rows
            : settings.mayBeOn(limited.bytes) ? limited.bytes : null;
    return limit == null || settings.mayBe(limited.mode, "break") || context.writes()
        ? limit
        : reached(limited, rows.getAsDouble(), BYTES_A_ROW).orElse(null);
  }

  public boolean allow(Of limited, double rows) {
    return inTheWay(limited, () -> rows) == null;
  }

  /** Whether no limit is in the way, whatever a plan does with the statement's rows. */
  public boolean leaveRoom() {
    return Arrays.stream(Of.values()).allMatch(limited -> inTheWay(limited, this::allRows) == null);
  }

  /**
   * A cluster counts otherwise than one node, so a limit may cut rows off that it would not there.
   */
  public List<Finding> silentCuts() {
    List<Finding> doubts = new ArrayList<>(0);
    for (Of limited : List.of(Of.READ, Of.LEAF_READ, Of.JOIN)) {
      if (settings.mayBe(limited.mode, "break")) {
        reached(limited, allRows(), BYTES_A_ROW)
            .map(limit -> Phrase.LIMIT_CUTS_IN_SILENCE.of(limit, limited.mode))
            .ifPresent(why -> doubts.add(Finding.doubt(Site.STATEMENT, Rule.UNSAFE_SETTING, why)));
      }
    }
    return doubts;
  }

  /** Each shard's read of a whole right side counts, so a query that one node allows may fail. */
  public List<Finding> repeatedReads(Site site, Rel.Source right, int shards) {
    List<Finding> doubts = new ArrayList<>(0);
    for (Of limited : List.of(Of.READ, Of.LEAF_READ)) {
      if (settings.mayBeOn(limited.rows) || settings.mayBeOn(limited.bytes)) {
        reached(limited, sizes.rows(right) * (shards + 1) * 2, BYTES_A_KEY)
            // Where whole tables would pass it, the query counts on filters of unknown effect.
            .filter(limit -> allRows() <= settings.limit(limit))
            .map(limit -> Phrase.REPEATED_READS_PASS_LIMIT.of(right.label(), limit))
            .ifPresent(why -> doubts.add(Finding.doubt(site, Rule.UNSAFE_SETTING, why)));
      }
    }
    return doubts;
  }

  /** Why GLOBAL may not send this, or null if it may. */
  public @Nullable Reason againstSending(Rel.Source relation) {
    Setting limit = inTheWay(Of.TRANSFER, () -> sizes.rows(relation));
    return limit == null ? null : Phrase.TRANSFER_LIMIT.of(limit);
  }

  private Optional<Setting> reached(Of limited, double rows, int bytesARow) {
    return Stream.of(limited.rows, limited.bytes)
        .filter(settings::mayBeOn)
        .filter(
            limit ->
                !(rows * (limit == limited.rows ? 1 : bytesARow) * MARGIN <= settings.limit(limit)))
        .findFirst();
  }

  /** The rows of all the tables that the statement reads. */
  private double allRows() {
    if (allRows == null) {
      allRows =
          context.selects().stream()
              .flatMap(select -> select.relations().stream())
              .filter(read -> read.query() == null && !(read instanceof Relation.Anywhere))
              .mapToDouble(sizes::rows)
              .sum();
    }
    return allRows;
  }
}
