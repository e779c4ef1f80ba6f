package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.rel.Choice.Option;
import java.util.List;
import java.util.function.UnaryOperator;

/** Puts a SELECT around one table of a planned FROM. Its columns stay the same. */
public final class Wrappers {
  private Wrappers() {}

  /** The table as the initiator reads it. */
  public static Rel gathered(Rel table) {
    return Rel.sourceOf(table) instanceof Rel.Scan scan && scan.fansOut()
        ? new Rel.Exchange(Rel.Exchange.Movement.GATHER, table)
        : table;
  }

  /**
   * {@code (SELECT * FROM table)}, unless it has a SELECT around it already. PREWHERE moves inside.
   */
  public static Rel around(Rel table) {
    return changed(table, UnaryOperator.identity());
  }

  public static Rel around(Rel table, Option option) {
    return changed(table, wrapper -> wrapper.with(wrapper.choice().with(option)));
  }

  /** With its outermost SELECT changed. */
  public static Rel changed(Rel table, UnaryOperator<Block> change) {
    if (table instanceof Rel.Exchange exchange) {
      Rel inside = changed(exchange.input(), change);
      return exchange.kind() == Rel.Exchange.Movement.BROADCAST ? exchange.over(inside) : inside;
    }
    return change
        .apply(new Block(table instanceof Rel.Project wrapper ? wrapper : star(gathered(table))))
        .root();
  }

  public static Rel.Project star(Rel rows) {
    return Rel.Project.passing(rows, Rel.sourceOf(rows).outputs())
        .with(Choice.NONE.with(Option.STAR));
  }

  /** {@code view(SELECT * FROM table)}, of which each shard gets its own bucket. */
  public static Rel shuffled(Rel.Scan table) {
    Rel.Project all = star(new Rel.Exchange(Rel.Exchange.Movement.SHUFFLE, table));
    return all.with(all.choice().with(Option.AS_VIEW));
  }

  /** With a LIMIT that no table reaches. The server pushes no filter down through it. */
  public static Rel behindBarrier(Rel table) {
    return changed(
        table,
        wrapper ->
            wrapper.limits()
                ? wrapper
                : new Block(
                    wrapper.root().over(Rel.Limit.of(wrapper.root().input(), Long.MAX_VALUE))));
  }

  /**
   * A condition on the keys of a LIMIT BY inside keeps or drops whole groups, so it goes there too.
   */
  public static Rel filtered(Rel table, List<Expression> conditions) {
    return changed(
        table,
        wrapper -> {
          Block outer = wrapper.withWhere(Lists.concat(wrapper.where(), conditions));
          if (!(wrapper.tables().get(0) instanceof Rel.Project inner)) {
            return outer;
          }
          List<Expression> keys = new Block(inner).limitBy();
          return outer.withTable(
              0,
              filtered(
                  inner,
                  conditions.stream()
                      .filter(
                          one -> Movability.isDeterministic(one) && keys.containsAll(one.columns()))
                      .toList()));
        });
  }

  /** Without the columns that its SELECT does not read. */
  public static Rel pruned(Rel table) {
    return innermost(around(table), choice -> choice.without(Option.STAR));
  }

  /** With another choice for the SELECT that reads the table itself. */
  public static Rel innermost(Rel table, UnaryOperator<Choice> change) {
    Rel.Stage stage = (Rel.Stage) table;
    return stage instanceof Rel.Project wrapper && Block.wrappers(wrapper).size() == 1
        ? wrapper.with(change.apply(wrapper.choice()))
        : stage.over(innermost(stage.input(), change));
  }

  /** The conditions of its outermost SELECT. */
  public static List<Expression> conditionsOf(Rel table) {
    List<Rel.Project> wrappers = Block.wrappers(table);
    return wrappers.isEmpty() ? List.of() : new Block(wrappers.get(0)).where();
  }
}
