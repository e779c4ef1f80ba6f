package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Evidence;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Pipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes what one SELECT needs to prove that the rows which it colocates are in place. */
record GuardWriter(Emitter emitter, Pipeline plan) {

  List<Change> write() {
    Evidence evidence = emitter.plan.evidence();
    List<Change> changes = new ArrayList<>(0);
    Evidence.Guard guard = evidence.guards().get(plan);
    if (guard != null) {
      emitter.noteMovedSubquery();
      changes.addAll(
          WhereWriter.adding(
              plan.select(), mayBePushedAmiss() ? pinned(condition(guard)) : condition(guard)));
    }

    return changes;
  }

  /**
   * The server would push a guard down to every table. It then no longer knows the size of one that
   * has no column statistics, and has put three tables in an order that took five times as long.
   * The old analyzer also pushes it into what GLOBAL sends, where it runs on the initiator, and
   * throws.
   */
  private boolean mayBePushedAmiss() {
    return plan.joins().size() > 1
        || plan.sides().stream().anyMatch(side -> side.exchange() == Exchange.BROADCAST);
  }

  private static Sql pinned(Sql condition) {
    return Emitter.bracketed(condition.add(InSpelling.PIN));
  }

  /** The initiator runs a scalar subquery, and each shard the subquery of an IN. */
  private Sql condition(Evidence.Guard guard) {
    List<Sql> tests =
        Stream.concat(
                guard.reads().stream().map(this::test),
                guard.identities().onShards().stream().map(Sql::of))
            .toList();
    return Sql.of(guard.identities().onInitiator() + " NOT IN (")
        .joined(" UNION ALL ", tests)
        .add(")");
  }

  private Sql test(Evidence.Read read) {
    Sql select =
        Sql.of("SELECT " + read.proof().test() + " FROM " + read.claim().engine().local().sql());
    List<Sql> conditions = new ArrayList<>(List.of(Sql.of(read.proof().unchecked())));
    Evidence.Filters partitions = read.partitions();
    if (partitions != null) {
      select.add(" AS ").name(Objects.requireNonNull(partitions.table().qualifier()));
      ScalarWriter moved =
          ScalarWriter.inPlace(emitter, partitions.select()).into(partitions.table());
      partitions.conditions().forEach(one -> conditions.add(Emitter.bracketed(moved.copy(one))));
    }
    return select.conditions("WHERE", conditions);
  }
}
