package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.AliasColumn;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.syntax.Expr;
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
  private final Colocation colocation;
  private @Nullable Boolean maySkip;

  public ShardSkipping(Context context, Colocation colocation) {
    this.context = context;
    this.colocation = colocation;
  }

  public Colocation colocation() {
    return colocation;
  }

  public boolean isOn() {
    return context.settings().mayBeOn(SKIP);
  }

  /** Whether any condition of the statement may be taken for one on a sharding key. */
  public boolean maySkip() {
    if (maySkip == null) {
      maySkip = isOn() && pinsAnyKey();
    }
    return maySkip;
  }

  private boolean pinsAnyKey() {
    return context.sharded().stream()
        .map(colocation.keys()::shardingOf)
        .anyMatch(sharding -> sharding != null && anySelectPins(sharding.columns()));
  }

  public boolean anySelectPins(Collection<String> names) {
    return context.selects().stream().anyMatch(select -> pins(select, names));
  }

  /** Whether this filter may be put on the read of that table without skipping any of its rows. */
  public boolean mayFilter(Relation relation, Scalar filter) {
    for (Relation.Sharded sharded :
        isOn() ? relation.reach().sharded() : Set.<Relation.Sharded>of()) {
      Sharding sharding = colocation.keys().shardingOf(sharded);
      // A subquery or view may give the key any name.
      if (sharding != null
          && filter.has(
              part ->
                  pinnedNames(part)
                      .anyMatch(
                          name -> relation.query() != null || sharding.columns().contains(name)))
          && colocation.misplacement(List.of(sharding)) != null) {
        return false;
      }
    }
    return true;
  }

  /** Whether a check has shown that the server would skip rows. */
  public boolean isMisplaced(Sharding claim) {
    return !colocation.isTrusted(claim)
        && context.catalog().placement(claim.table()).verdict() == Placement.Verdict.MISPLACED;
  }

  public static boolean pins(BoundSelect select, Collection<String> names) {
    return select.scalars().stream().flatMap(ShardSkipping::pinnedNames).anyMatch(names::contains);
  }

  /** The names that this very scalar may compare with constants. */
  static Stream<String> pinnedNames(Scalar scalar) {
    boolean compares =
        scalar instanceof Scalar.Call call
            && (isList(call) || call.function().equals("equals") || call.function().equals("has"));
    boolean joins = scalar.operands().stream().allMatch(side -> side.column() != null);
    return compares && !joins ? names(scalar.operands()) : Stream.empty();
  }

  static boolean isList(Scalar scalar) {
    return scalar instanceof Scalar.Call && scalar.written() instanceof Expr.In;
  }

  /** Every name that the operands, or the members of tuples among them, go by. */
  public static Stream<String> names(List<Scalar> operands) {
    List<String> names = new ArrayList<>();
    for (Scalar operand : operands) {
      for (Scalar member : operand.members()) {
        Scalar at = member;
        while (at instanceof Scalar.Alias alias) {
          names.add(alias.name());
          at = alias.value();
        }
        if (at.written() instanceof Expr.Name name) {
          names.add(name.last());
        }
        if (at instanceof Scalar.Reference name) {
          names.addAll(namesBehind(name));
        }
      }
    }
    return names.stream();
  }

  /** The server writes an ALIAS column out before it looks for the key. */
  static List<String> namesBehind(Scalar.Reference name) {
    return name.referent() instanceof ColumnId column && column.is(Column.Kind.ALIAS)
        ? AliasColumn.mayRead(column)
        : List.of();
  }
}
