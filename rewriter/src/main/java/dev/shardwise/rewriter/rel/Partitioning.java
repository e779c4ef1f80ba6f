package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Choice.Option;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of an operator lie.
 *
 * @param keys for sharded rows, what is known to name their shard
 * @param lost why there are no more keys than these
 */
public record Partitioning(Kind kind, List<Key> keys, Reason lost) {
  /** Of rows that no plan has placed. */
  public static final Partitioning UNKNOWN = of(Kind.UNKNOWN);

  public static final Partitioning ONE_NODE = of(Kind.ONE_NODE);
  public static final Partitioning REPLICATED = of(Kind.REPLICATED);

  /** Which nodes have the rows. */
  public enum Kind {
    UNKNOWN,
    ONE_NODE,
    REPLICATED,
    SHARDED
  }

  /**
   * Every row is on the shard that these values name.
   *
   * @param claims the tables whose placement this rests on; they are alike
   * @param slots for each column of the sharding key, a column, the literal that a filter pins it
   *     to, or an expression that the rows were shuffled by
   */
  public record Key(List<Sharding> claims, List<Expression> slots) {
    public Sharding sharding() {
      return claims.get(0);
    }
  }

  private static Partitioning of(Kind kind) {
    return new Partitioning(kind, List.of(), Phrase.PLACEMENT_UNKNOWN.of());
  }

  /** Of rows that may be on any shard. */
  public static Partitioning any(Reason because) {
    return new Partitioning(Kind.SHARDED, List.of(), because);
  }

  public static Partitioning by(Sharding sharding, List<? extends Expression> columns) {
    return new Partitioning(
        Kind.SHARDED, List.of(new Key(List.of(sharding), List.copyOf(columns))), UNKNOWN.lost);
  }

  /**
   * What a planned operator delivers. Rows that it cannot be applied to shard by shard have no key.
   */
  public static Partitioning of(Rel rel) {
    Reason subject =
        (rel instanceof Rel.Project project && project.origin().role() == Role.RESULT
                ? Phrase.THE_SELECT
                : Phrase.ITS_SUBQUERY)
            .of();
    Deque<Rel.Stage> stages = new ArrayDeque<>();
    Rel at = rel;
    for (; at instanceof Rel.Stage stage; at = stage.input()) {
      stages.push(stage);
    }
    Partitioning rows =
        at instanceof Rel.Scan scan
            ? scan.partitioning()
            : at instanceof Rel.Derived derived ? exported(derived) : ONE_NODE;
    for (Rel.Stage stage : stages) {
      rows = rows.after(stage, subject);
    }
    return rows;
  }

  private static Partitioning exported(Rel.Derived derived) {
    List<ColumnId> inner = derived.subplan().outputs();
    return derived
        .subplan()
        .partitioning()
        .map(
            column -> derived.columnAt(inner.indexOf(column)),
            () -> Phrase.KEY_IS_NO_COLUMN.of(derived.label()));
  }

  private Partitioning after(Rel.Stage stage, Reason subject) {
    if (stage instanceof Rel.Exchange exchange) {
      return switch (exchange.kind()) {
        case GATHER -> ONE_NODE;
        case BROADCAST -> REPLICATED;
        case SHUFFLE -> by(exchange.shuffle().by(), exchange.shuffle().keys());
      };
    }
    if (!isSharded()) {
      return this;
    }
    if (stage instanceof Rel.Join join) {
      return after(join);
    }
    if (stage instanceof Rel.Filter filter && filter.clause() == Rel.Filter.Clause.WHERE) {
      return pinnedBy(new Pins(filter.expressions()));
    }
    Partitioning rows = Requirement.of(stage, subject).apply(this);
    return stage instanceof Rel.Project project
        ? rows.computedBy(project)
            .map(column -> returned(project, column), () -> Phrase.KEY_NOT_RETURNED.of(subject))
        : rows;
  }

  /** These rows after that SELECT's groups and windows, if each shard made its own. */
  public Partitioning afterGroupsOf(Block block) {
    Partitioning rows = this;
    for (Rel.Stage stage : block.stages()) {
      boolean groups =
          !(stage instanceof Rel.Project)
              && !(stage instanceof Rel.Limit limit && limit.by().isEmpty());
      rows = groups ? Requirement.of(stage, Phrase.THE_SELECT.of()).apply(rows) : rows;
    }
    return rows;
  }

  /** What that join delivers, with these rows on its left. */
  public Partitioning after(Rel.Join join) {
    Partitioning left = unlessPadded(this, join.type().padsLeft());
    Partitioning right = of(join.right());
    return right.isSharded() ? left.and(unlessPadded(right, join.type().padsRight())) : left;
  }

  private static Partitioning unlessPadded(Partitioning rows, boolean padded) {
    return padded ? any(Phrase.KEY_ON_OPTIONAL_SIDE.of()) : rows;
  }

  /** A key column that a filter pins need not be grouped by or returned. */
  private Partitioning pinnedBy(Pins pins) {
    List<Key> all = new ArrayList<>(keys);
    for (Key key : keys) {
      List<Expression> slots =
          Lists.map(key.slots(), slot -> Objects.requireNonNullElse(pins.valueOf(slot), slot));
      if (!slots.equals(key.slots())) {
        all.add(new Key(key.claims(), slots));
      }
    }
    return new Partitioning(kind, all, lost);
  }

  /** An expression that the SELECT returns goes by its column from there on. */
  private Partitioning computedBy(Rel.Project project) {
    UnaryOperator<Expression> named =
        slot ->
            slot instanceof Expression.Call
                ? project.items().stream()
                    .filter(item -> Lists.same(item.value().bare(), slot))
                    .<Expression>map(Rel.Item::column)
                    .findFirst()
                    .orElse(slot)
                : slot;
    return new Partitioning(
        kind, Lists.map(keys, key -> new Key(key.claims(), Lists.map(key.slots(), named))), lost);
  }

  private static @Nullable ColumnId returned(Rel.Project project, ColumnId column) {
    return project.items().stream()
        .filter(item -> column.equals(item.value().column()) || column.equals(item.column()))
        .map(Rel.Item::column)
        .findFirst()
        .orElse(project.choice().has(Option.STAR) ? column : null);
  }

  public boolean isSharded() {
    return kind == Kind.SHARDED;
  }

  public boolean hasKey() {
    return !keys.isEmpty();
  }

  public Partitioning and(Partitioning more) {
    return new Partitioning(
        Kind.SHARDED, Lists.concat(keys, more.keys), lost.equals(UNKNOWN.lost) ? more.lost : lost);
  }

  /**
   * The keys each of whose columns has a counterpart. An expression stays only with its own
   * columns.
   */
  public Partitioning map(
      Function<ColumnId, @Nullable ColumnId> counterpart, Supplier<Reason> otherwise) {
    List<Key> mapped = new ArrayList<>(keys.size());
    for (Key key : keys) {
      List<Expression> slots = new ArrayList<>(key.slots().size());
      for (Expression slot : key.slots()) {
        Expression other =
            slot instanceof ColumnId column
                ? counterpart.apply(column)
                : Lists.any(slot.columns(), column -> !column.equals(counterpart.apply(column)))
                    ? null
                    : slot;
        if (other != null) {
          slots.add(other);
        }
      }
      if (slots.size() == key.slots().size()) {
        mapped.add(new Key(key.claims(), slots));
      }
    }
    return new Partitioning(kind, mapped, mapped.size() < keys.size() ? otherwise.get() : lost);
  }
}
