package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Proof;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one table of FROM: {@code t AS a}, or {@code (SELECT ... FROM t AS a WHERE ...) AS a}. */
final class TableWriter {
  /** The largest that the server takes. */
  private static final String BARRIER = " LIMIT 9223372036854775807";

  private final Emitter emitter;
  private final Pipeline plan;
  private final BoundSelect select;
  private final Side side;
  private final Input input;
  private final Source source;
  private final ScalarWriter scalars;
  private final List<Change> own = new ArrayList<>(0);
  private final List<Change> outside = new ArrayList<>(0);
  private final List<Change> inside = new ArrayList<>(0);

  TableWriter(Emitter emitter, Pipeline plan, Side side, ScalarWriter scalars) {
    this.emitter = emitter;
    this.plan = plan;
    this.select = plan.select();
    this.side = side;
    this.input = side.input();
    this.source = input.source();
    this.scalars = scalars;
  }

  /** Returns the changes to the table's own tokens. */
  List<Change> write() {
    Naming naming = plan.naming();
    String alias = naming.aliases().get(input);
    Set<String> hidden =
        alias != null && alias.equals(input.tableName()) ? Set.of() : naming.hidden();
    RelationWriter relation =
        new RelationWriter(emitter, select.text(), source.target(), input.relation(), side.rows());
    boolean renamed =
        side.envelopeOrPlain().placed() == null
            ? relation.write(hidden, inside, own)
            : emitter.sendingAsText(() -> relation.write(hidden, inside, own));
    List<Change> ofStatement = ofStatement();
    Envelope envelope = side.envelope();
    if (envelope != null) {
      wrap(envelope);
      alias = renamed && source.alias() == null ? input.tableName() : null;
    } else if (input.relation() instanceof Relation.Cte && source.alias() == null) {
      alias =
          renamed
              ? naming.qualifier(input)
              : Objects.equals(alias, input.tableName()) ? null : alias;
    }
    if (alias != null) {
      Span target = source.target().span();
      int written = select.text().tokens().is(target.to(), "AS") ? target.to() + 1 : target.to();
      own.add(
          source.alias() == null
              ? Change.after(target, Layer.OPERAND, Sql.of(" AS ").name(alias))
              : Change.replace(Span.of(written), new Sql().name(alias)));
    }
    return Stream.of(inside, own, ofStatement).flatMap(List::stream).toList();
  }

  /** The changes that the table needs elsewhere in its SELECT. */
  List<Change> outside() {
    return outside;
  }

  /** The changes that the findings about this table ask for. */
  List<Change> own() {
    List<Change> local = side.exchange() == Exchange.LOCAL ? inside : List.of();
    return Stream.of(own, outside, local).flatMap(List::stream).toList();
  }

  private List<Change> ofStatement() {
    List<Change> changes = new ArrayList<>(0);
    Finding qualified = emitter.plan.qualified().get(input);
    if (qualified != null) {
      changes.addAll(RelationWriter.withDatabase(source.target(), input.relation()));
      emitter.claim(List.of(qualified), changes);
    }
    Finding keyless = emitter.plan.keyless().get(input);
    Span key = keyless == null ? null : input.shardingKeyArgument(select.text().tokens());
    if (keyless != null && key != null) {
      changes.add(Change.replace(key, new Sql()));
      emitter.claim(List.of(keyless), changes);
    }
    return changes;
  }

  private void wrap(Envelope envelope) {
    boolean asView = envelope.has(Envelope.Option.AS_VIEW);
    boolean lifts = envelope.has(Envelope.Option.LIFTS_PREWHERE);
    if (asView) {
      // The server sends view() to the shards as it is written.
      own.addAll(RelationWriter.withDatabase(source.target(), input.relation()));
    }
    Envelope.Merge merge = envelope.merge();
    if (envelope.has(Envelope.Option.DROPS_FINAL) || (merge != null && merge.deleted() != null)) {
      Tokens tokens = select.text().tokens();
      IntStream.range(source.target().span().to(), source.span().to())
          .filter(at -> tokens.is(at, "FINAL"))
          .forEach(at -> own.add(Change.replace(Span.of(at), new Sql())));
    }
    ScalarWriter moved = scalars.into(input);
    List<Sql> conditions = new ArrayList<>();
    Sql open =
        opening(envelope, asView && !lifts)
            .add(
                merge != null
                    ? new MergeWriter(merge).star()
                    : lifts ? Sql.of("*") : columns(envelope))
            .add(" FROM ");
    Sql close = new Sql();
    if (lifts) {
      open.add(opening(envelope, asView)).add(columns(envelope)).add(" FROM ");
      close.add(BARRIER + ") AS ").name(Objects.requireNonNullElse(input.qualifier(), "shardwise"));
    }
    if (input.equals(select.prewhere().table())) {
      Scalar prewhere = select.in(Place.PREWHERE).get(0);
      if (lifts) {
        conditions.add(Emitter.bracketed(moved.copy(prewhere)));
      } else {
        close.add(" PREWHERE ").add(moved.copy(prewhere));
      }
      outside.add(
          new Change(
              select.written().clauses().prewhereSpan(),
              Change.Side.INSTEAD,
              Layer.CLAUSE,
              new Sql()));
      if (envelope.has(Envelope.Option.MARKS_ROWS)) {
        addToWhere(new Sql().name(Envelope.MARK).add(" = 1"));
      }
    }
    if (merge != null) {
      MergeWriter versions = new MergeWriter(merge);
      open.add("(SELECT ").add(columns(envelope)).add(versions.marks()).add(" FROM ");
      close
          .add(versions.clauses(envelope.filters(), moved))
          .add(BARRIER + ") AS ")
          .name(Objects.requireNonNullElse(input.qualifier(), "shardwise"));
      conditions.addAll(versions.conditions());
    }
    if (envelope.has(Envelope.Option.SHIELDS_COLUMNS)) {
      keepReading();
    }
    envelope.filters().forEach(filter -> conditions.add(Emitter.bracketed(moved.copy(filter))));
    envelope.carried().forEach(carried -> conditions.add(Emitter.bracketed(copy(carried))));
    Envelope.KeyCut cut = envelope.cut();
    if (cut != null) {
      KeyCutWriter keys = new KeyCutWriter(plan, cut, scalars);
      conditions.add(keys.onRightSide());
      if (cut.bothSides()) {
        addToWhere(keys.onFirstTable(side.exchange() == Exchange.BROADCAST));
      }
    }
    close.conditions("WHERE", conditions).add(envelope.has(Envelope.Option.BARRIER) ? BARRIER : "");
    close
        .add(envelope.placed() == null ? ") AS " : ")) AS ")
        .name(Objects.requireNonNull(plan.naming().qualifier(input)));
    own.add(Change.before(source.span(), Layer.TABLE, open));
    own.add(Change.after(source.span(), Layer.TABLE, close));
    emitter.noteMovedSubquery();
  }

  private Sql copy(Envelope.Carried carried) {
    Sql column = new Sql().name(carried.column().name());
    return Emitter.copy(
        select.text(),
        carried.filter().written().span(),
        carried.filter().references().stream()
            .map(name -> Change.replace(name.written().span(), column))
            .toList());
  }

  /** A column takes the place of an alias of WITH only in a SELECT that reads it. */
  private void keepReading() {
    String qualifier = Objects.requireNonNull(plan.naming().qualifier(input));
    for (String name : select.hiddenByWith(input)) {
      if (select.prewhere().reads(new ColumnId(input, name))) {
        addToWhere(Sql.of("NOT ignore(").path(List.of(qualifier, name)).add(")"));
      }
    }
  }

  private Sql columns(Envelope envelope) {
    List<Sql> items = new ArrayList<>();
    List<String> apart = plan.naming().setApart().getOrDefault(input, List.of());
    if (envelope.columns().isEmpty()) {
      items.add(apart.isEmpty() ? Sql.of("*") : Sql.of("* EXCEPT (").names(apart).add(")"));
    }
    plan.naming().listed().getOrDefault(input, List.of()).stream()
        .filter(name -> !isOnlyComputed(envelope, name) && !apart.contains(name))
        .forEach(name -> items.add(new Sql().name(name)));
    plan.naming()
        .copies()
        .getOrDefault(input, Map.of())
        .forEach(
            (label, column) -> {
              if (!isOnlyComputed(envelope, column)) {
                items.add(new Sql().name(column).add(" AS ").name(label));
              }
            });
    if (envelope.has(Envelope.Option.MARKS_ROWS)) {
      items.add(Sql.of("materialize(1) AS ").name(Envelope.MARK));
    }
    return new Sql().joined(", ", items);
  }

  /** As a column of the subquery, it would take the place of an alias of WITH with its name. */
  private boolean isOnlyComputed(Envelope envelope, String column) {
    return envelope.columns().isEmpty()
        && envelope.computed().stream().anyMatch(alias -> alias.column().name().equals(column))
        && !select.namesBeforeJoins(column);
  }

  private Sql opening(Envelope envelope, boolean asView) {
    List<Sql> shields =
        (envelope.has(Envelope.Option.SHIELDS_COLUMNS)
                ? select.hiddenByWith(input)
                : List.<String>of())
            .stream().map(name -> new Sql().name(name).add(" AS ").name(name)).toList();
    Proof placed = envelope.placed();
    Sql open =
        Sql.of(
            placed != null
                ? "cluster(" + Quoting.string(placed.left().engine().cluster()) + ", view("
                : asView ? "view(" : "(");
    return (shields.isEmpty() ? open : open.add("WITH ").joined(", ", shields).add(" "))
        .add("SELECT ");
  }

  private void addToWhere(Sql condition) {
    outside.addAll(WhereWriter.adding(select, condition));
  }
}
