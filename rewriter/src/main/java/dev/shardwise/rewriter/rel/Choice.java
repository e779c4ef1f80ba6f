package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.Rule;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the planner chose for a join, an IN or a SELECT, and the findings that say why.
 *
 * @param global whether the keyword GLOBAL must stand
 * @param colocation why each shard may read its own rows, if it does
 */
public record Choice(
    boolean global, Set<Option> options, @Nullable Colocation colocation, List<Finding> findings) {
  public static final Choice NONE = new Choice(false, Set.of(), null, List.of());

  /** What else is done. */
  public enum Option {
    /** The shards run the SELECT's joins and INs. */
    ON_SHARDS,
    /** The initiator runs the SELECT, though its text would have it run on the shards. */
    GATHERED,
    /** The SELECT returns all the columns of its table. */
    STAR,
    /** The SELECT is {@code view(SELECT ...)}, which the server takes for a table. */
    AS_VIEW,
    /**
     * The SELECT's subqueries around its tables define anew each alias of WITH that has the name of
     * a column.
     */
    SHIELDED,
    /** The columns of the SELECT get labels that differ. */
    RELABELLED,
    /** The SELECT ends with a LIMIT that cuts nothing. */
    IDLE_LIMIT,
    /** A condition beside the IN keeps it on the initiator. */
    PINNED,
    /** The initiator was to apply the IN, and the server takes it to the shards. */
    PUSHED_DOWN,
    /** The IN only drops rows that a join would drop. */
    REDUCTION,
    /** The join's ON gets a key that is the same in every row. */
    CONSTANT_KEY,
    /** Before it is planned: the right side is to be shuffled, if it cannot be colocated. */
    MAY_SHUFFLE,
    /** The SELECT's joins hold a part of their right sides in memory at a time. */
    IN_PASSES,
    /** The SELECT is sent to just one of the shards. */
    ONE_SHARD
  }

  public static Choice of(boolean global, List<Finding> findings) {
    return new Choice(global, Set.of(), null, findings);
  }

  public boolean isColocated() {
    return colocation != null;
  }

  public boolean has(Option option) {
    return options.contains(option);
  }

  public Choice with(Option option) {
    Set<Option> more = EnumSet.of(option);
    more.addAll(options);
    return new Choice(global, more, colocation, findings);
  }

  public Choice without(Option option) {
    return new Choice(
        global,
        options.stream().filter(one -> one != option).collect(Collectors.toSet()),
        colocation,
        findings);
  }

  public Choice saying(List<Finding> others) {
    return new Choice(global, options, colocation, others);
  }

  public Choice noting(List<Finding> more) {
    return saying(Lists.concat(findings, more));
  }

  /** With the placements that it assumes, beside any that it did. */
  public Choice assuming(Colocation more) {
    return new Choice(
        global,
        options,
        colocation == null
            ? more
            : new Colocation(
                more.left(),
                more.right(),
                Lists.concat(colocation.assumes(), more.assumes()),
                colocation.checked() || more.checked()),
        findings);
  }

  /** With this finding in place of one that says that it is right as written. */
  public Choice instead(Finding finding) {
    return withoutPraise().noting(List.of(finding));
  }

  /** It is no longer right as written. */
  public Choice withoutPraise() {
    return saying(findings.stream().filter(one -> one.rule() != Rule.RIGHT_AS_WRITTEN).toList());
  }

  /** Whether it changes the text for the sake of right rows. */
  public boolean edits() {
    return Summary.NOTHING.plus(findings).edits();
  }
}
