package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code optimize_skip_unused_shards} the server believes that rows lie where the sharding
 * key says, and does not ask the shards on which a filter leaves none. It knows the key by name
 * alone.
 */
public final class ShardSkipping {
  public static final Setting SKIP = Setting.OPTIMIZE_SKIP_UNUSED_SHARDS;

  private final Context context;
  private final Colocator colocator;
  private @Nullable Boolean maySkip;

  public ShardSkipping(Context context, Colocator colocator) {
    this.context = context;
    this.colocator = colocator;
  }

  public Colocator colocator() {
    return colocator;
  }

  public boolean isOn() {
    return context.settings().mayBeOn(SKIP);
  }

  /** Whether any condition of the statement may be taken for one on a sharding key. */
  public boolean maySkip() {
    if (maySkip == null) {
      maySkip =
          isOn()
              && context.sharded().stream()
                  .map(colocator.keys()::shardingOf)
                  .anyMatch(sharding -> sharding != null && anySelectPins(sharding.columns()));
    }
    return maySkip;
  }

  public boolean anySelectPins(Collection<String> names) {
    return Lists.any(context.blocks(), block -> pins(block, names));
  }

  /** Whether this filter may be put on the read of that table without skipping any of its rows. */
  public boolean mayFilter(Rel.Source source, Expression filter) {
    for (Relation.Sharded sharded :
        isOn() ? source.reads().sharded() : Set.<Relation.Sharded>of()) {
      Sharding sharding = colocator.keys().shardingOf(sharded);
      // A subquery or view may give the key any name.
      if (sharding != null
          && filter.has(
              part ->
                  pinnedNames(part)
                      .anyMatch(
                          name ->
                              source instanceof Rel.Derived || sharding.columns().contains(name)))
          && colocator.misplacement(List.of(sharding)) != null) {
        return false;
      }
    }
    return true;
  }

  /** Whether a check has shown that the server would skip rows. */
  public boolean isMisplaced(Sharding claim) {
    return !colocator.isTrusted(claim)
        && context.catalog().placement(claim.table()).verdict() == Placement.Verdict.MISPLACED;
  }

  public static boolean pins(Block block, Collection<String> names) {
    return block.parts().stream().flatMap(ShardSkipping::pinnedNames).anyMatch(names::contains);
  }

  /** The names that this very part may compare with constants. */
  public static Stream<String> pinnedNames(Expression part) {
    boolean compares =
        part instanceof Expression.Call && (isList(part) || part.is("equals") || part.is("has"));
    return compares && !part.operands().stream().allMatch(side -> side.column() != null)
        ? names(part.operands())
        : Stream.empty();
  }

  public static boolean isList(Expression part) {
    return part instanceof Expression.Call && (part.is("in") || part.is("notin"));
  }

  /** Every name that the operands, or the members of tuples among them, go by. */
  public static Stream<String> names(List<Expression> operands) {
    List<String> names = new ArrayList<>();
    for (Expression operand : operands) {
      for (Expression member : operand.members()) {
        Expression at = member;
        for (; at instanceof Expression.Named named; at = named.value()) {
          names.add(named.name());
        }
        names.addAll(namesOf(at));
      }
    }
    return names.stream();
  }

  /** Those of this very part. The server writes an ALIAS column out before it looks for the key. */
  public static List<String> namesOf(Expression part) {
    if (!(part instanceof ColumnId column)) {
      return part instanceof Expression.Named named
          ? List.of(named.name())
          : part instanceof Expression.Opaque opaque
              ? List.of(opaque.name())
              : part instanceof Expression.Outer outer ? namesOf(outer.value()) : List.of();
    }
    InputColumn bound = column.is(Column.Kind.ALIAS) ? column.bound() : null;
    return Lists.plus(bound == null ? List.of() : AliasColumn.mayRead(bound), column.name());
  }
}
