package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.syntax.Source;
import java.util.List;
import java.util.Objects;

/** Writes the conditions that keep of a right side only the keys that an earlier table has. */
record KeyCutWriter(Pipeline plan, Envelope.KeyCut cut, ScalarWriter scalars) {
  Sql onRightSide() {
    Sql tested = new Sql().names(cut.keys().stream().map(pair -> pair.right().name()).toList());
    return (cut.keys().size() == 1 ? tested : Emitter.bracketed(tested))
        .add(cut.local() != null ? " IN " : " GLOBAL IN ")
        .add(keys());
  }

  /** Drops the left rows that came after the set was made. A NULL key was never in it. */
  Sql onFirstTable(boolean onShards) {
    ColumnId column = cut.keys().get(0).left();
    String qualifier = Objects.requireNonNull(plan.naming().qualifier(column.input()));
    Sql key = new Sql().path(List.of(qualifier, column.name()));
    boolean nullable = column.type().isNullable();
    Sql test = new Sql().add(key).add(onShards ? " GLOBAL IN " : " IN ").add(keys());
    if (nullable) {
      test.add(" OR isNull(").add(key).add(")");
    }
    return onShards && !nullable
        ? test
        : Emitter.bracketed(test.add(onShards ? "" : InSpelling.PIN));
  }

  private Sql keys() {
    Sql columns = new Sql().names(cut.keys().stream().map(pair -> pair.left().name()).toList());
    // The server computes equal scalar subqueries once, however often they stand in a statement.
    return cut.bothSides()
        ? Sql.of("(SELECT arrayJoin(")
            .add(select(Sql.of("groupUniqArray(").add(columns).add(")")))
            .add("))")
        : select(Sql.of(cut.distinct() ? "DISTINCT " : "").add(columns));
  }

  private Sql select(Sql columns) {
    Input first = cut.keys().get(0).left().input();
    Source source = first.source();
    Table local = cut.local();
    Sql table =
        local != null
            ? Sql.of(local.name().sql())
                .add(" AS ")
                .name(Objects.requireNonNull(first.qualifier()))
                .add(source.isFinal() ? " FINAL" : "")
            : Emitter.copy(plan.select().text(), source.span(), List.of());
    ScalarWriter moved = scalars.into(first);
    return Sql.of("(SELECT ")
        .add(columns)
        .add(" FROM ")
        .add(table)
        .conditions(
            "WHERE", cut.filters().stream().map(moved::copy).map(Emitter::bracketed).toList())
        .add(")");
  }
}
