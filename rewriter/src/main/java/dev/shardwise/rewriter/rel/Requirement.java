package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.List;

/**
 * How an operator needs its input to be partitioned, for each shard to apply it to its own rows.
 *
 * @param groupings the rows that agree in one of these lists must be on one shard. For an empty
 *     list, all rows must.
 * @param because says why, where they are not
 */
public record Requirement(List<List<Expression>> groupings, Reason because) {
  private static final Requirement ANY = new Requirement(List.of(), Partitioning.UNKNOWN.lost());

  /** {@code subject} is what its reason calls the SELECT. */
  public static Requirement of(Rel.Stage stage, Reason subject) {
    if (stage instanceof Rel.Aggregate aggregate) {
      return aggregate.subtotals() != null
          ? oneNode(Phrase.SUBTOTALS_PER_SHARD.of())
          : new Requirement(
              List.of(aggregate.keys()), Phrase.GROUPS_LACK_KEY.of("GROUP BY", subject));
    }
    if (stage instanceof Rel.Window window) {
      return new Requirement(window.partitions(), Phrase.WINDOW_LACKS_KEY.of());
    }
    if (stage instanceof Rel.Distinct distinct) {
      return new Requirement(List.of(distinct.expressions()), Phrase.KEY_NOT_RETURNED.of(subject));
    }
    if (stage instanceof Rel.Limit limit) {
      return limit.by().isEmpty()
          ? oneNode(Phrase.LIMIT_PER_SHARD.of())
          : new Requirement(
              List.of(limit.by()),
              Phrase.GROUPS_LACK_KEY.of(limit.kind().name().replace('_', ' '), subject));
    }
    if (stage instanceof Rel.Sort sort && sort.fills()) {
      return oneNode(Phrase.SUBTOTALS_PER_SHARD.of());
    }
    return stage instanceof Rel.Project project ? of(new Block(project), subject) : ANY;
  }

  private static Requirement of(Block block, Reason subject) {
    List<String> settings =
        block.settingNames().stream().filter(name -> !Server.isHarmless(name)).toList();
    if (!settings.isEmpty() && !block.isOutermost()) {
      return oneNode(Phrase.SETTINGS_PER_SHARD.of(subject, settings));
    }
    if (block.calls(Nature.UNKNOWN)) {
      return oneNode(Phrase.UNKNOWN_FUNCTION.of(subject));
    }
    return block.hasUnknownColumns() ? oneNode(Phrase.COLUMNS_UNKNOWN.of(subject)) : ANY;
  }

  private static Requirement oneNode(Reason because) {
    return new Requirement(List.of(List.of()), because);
  }

  /** Whether what that operator makes of a row depends on other rows. */
  public static boolean isMadeBy(Rel.Stage stage) {
    return !of(stage, ANY.because).groupings.isEmpty();
  }

  /** The keys that meet it. */
  Partitioning apply(Partitioning input) {
    Partitioning rows = input;
    for (List<Expression> grouping : groupings) {
      // Without groups, a shard that has no rows still returns one.
      rows =
          grouping.isEmpty()
              ? Partitioning.any(because)
              : rows.map(column -> isAmong(column, grouping) ? column : null, () -> because);
    }
    return rows;
  }

  public static boolean isAmong(Expression slot, List<Expression> keys) {
    return slot instanceof ColumnId
        && keys.stream()
            .flatMap(key -> key.members().stream())
            .anyMatch(member -> slot.equals(member.column()));
  }
}
