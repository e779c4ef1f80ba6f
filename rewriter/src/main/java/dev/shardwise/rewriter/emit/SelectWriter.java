package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes the plan of one SELECT. */
final class SelectWriter {
  private final Emitter emitter;
  private final Pipeline plan;
  private final BoundSelect select;
  private final ScalarWriter scalars;
  private final List<Change> own = new ArrayList<>(0);

  SelectWriter(Emitter emitter, Pipeline plan) {
    this.emitter = emitter;
    this.plan = plan;
    this.select = plan.select();
    this.scalars = ScalarWriter.inPlace(emitter, plan);
  }

  void write(List<Change> changes) {
    new WithWriter(emitter, select).write(changes);
    Chain chain = plan.chain();
    boolean reordered = chain != null && chain.isReordered();
    boolean prewhereMoves =
        plan.sides().stream()
            .anyMatch(
                side -> side.envelope() != null && side.input().equals(select.prewhere().table()));
    for (Place place : Place.values()) {
      if (!(place == Place.ON && reordered) && !(place == Place.PREWHERE && prewhereMoves)) {
        select.in(place).forEach(root -> scalars.write(root, changes));
      }
    }
    own.addAll(scalars.respelled());
    List<TableWriter> tables =
        plan.sides().stream().map(side -> new TableWriter(emitter, plan, side, scalars)).toList();
    List<List<Change>> ofTables = tables.stream().map(TableWriter::write).toList();
    tables.forEach(table -> changes.addAll(table.outside()));
    if (reordered) {
      own.add(JoinSpelling.reordered(plan, ofTables, scalars));
      changes.add(own.get(own.size() - 1));
    } else {
      ofTables.forEach(changes::addAll);
    }

    List<Change> additions = additions();
    changes.addAll(additions);
    claim(tables, reordered, additions, changes);
  }

  /** What the SELECT as a whole needs, such as new names, belongs to each finding that edits it. */
  private void claim(
      List<TableWriter> tables, boolean reordered, List<Change> additions, List<Change> changes) {
    List<Side> sides = plan.sides();
    for (int position = 0; position < sides.size(); position++) {
      Envelope envelope = sides.get(position).envelope();
      if (envelope != null
          && !plan.onShards()
          && (position == 0 || envelope.has(Envelope.Option.BARRIER))) {
        own.addAll(tables.get(position).own());
      }
    }
    List<List<Change>> keywords = new ArrayList<>();
    for (Operator.Join join : plan.joins()) {
      keywords.add(
          reordered ? List.of() : JoinSpelling.keywords(plan, join, scalars, emitter.isInView()));
      changes.addAll(keywords.get(keywords.size() - 1));
    }
    for (int position = 0; position < sides.size(); position++) {
      List<Change> share = new ArrayList<>(own);
      share.addAll(tables.get(position).own());
      if (position > 0) {
        share.addAll(keywords.get(position - 1));
        emitter.claim(plan.joins().get(position - 1).findings(), share);
      }
      emitter.claim(sides.get(position).findings(), share);
    }
    for (Operator.SemiJoin in : plan.semiJoins()) {
      if (!own.isEmpty() && in.in().text().equals(select.text())) {
        emitter.claim(in.findings(), own);
      }
    }
    own.addAll(additions);
    for (Finding finding : plan.findings()) {
      emitter.claim(finding, own, emitter.settings.in(select, finding.settings(), changes));
    }
  }

  private List<Change> additions() {
    List<Change> changes = new ArrayList<>(0);
    for (Pipeline.Addition addition : plan.additions()) {
      if (addition instanceof Pipeline.Guard guard) {
        write(guard, changes);
      } else if (addition instanceof Pipeline.ConstantKey key) {
        write(key, changes);
      } else if (addition instanceof Pipeline.LateFilter filter) {
        Span span = filter.equality().written().span();
        changes.add(Change.before(span, Layer.GUARD, Sql.of("identity(")));
        changes.add(Change.after(span, Layer.GUARD, Sql.of(")")));
      }
    }
    return changes;
  }

  /** The new analyzer may compute each condition alone; the old one ignores an if that it moves. */
  private void write(Pipeline.Guard guard, List<Change> changes) {
    emitter.noteMovedSubquery();
    Span span = guard.condition().written().span();
    List<Sql> before = guard.before().stream().map(scalars::copy).map(Emitter::bracketed).toList();
    changes.add(Change.before(span, Layer.GUARD, Sql.of("(if(").joined(" AND ", before).add(", ")));
    changes.add(Change.after(span, Layer.GUARD, Sql.of(", 0)" + InSpelling.PIN + ")")));
  }

  /** A star names no column, and so holds whichever columns the plan has left the table. */
  private static void write(Pipeline.ConstantKey key, List<Change> changes) {
    Span on = Objects.requireNonNull(key.step().written().head().condition());
    Span span = new Span(on.from() + 1, on.to());
    Sql equality =
        Sql.of(") AND materialize(ignore(")
            .name(key.left())
            .add(".*)) = materialize(ignore(")
            .name(key.right())
            .add(".*))");
    changes.add(Change.before(span, Layer.GUARD, Sql.of("(")));
    changes.add(Change.after(span, Layer.GUARD, equality));
  }
}
