package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.distribute.LostMatches;
import dev.shardwise.rewriter.distribute.Shards;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.emit.Emitter;
import dev.shardwise.rewriter.emit.InSpelling;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spells out what a statement means on one node, where a cluster would read it otherwise. The new
 * text is then planned like any other.
 */
public record Mends(Context context) {

  /** {@code wrong} is whether its plan is known to give a wrong answer. */
  public List<Emitter.Share> all(boolean wrong) {
    if (context.sharded().isEmpty()) {
      return List.of();
    }
    Shards shards = new Shards(context, context.sharded());
    List<Emitter.Share> spelled =
        context
            .ownSelects()
            .flatMap(select -> Stream.concat(databases(select, shards), finals(select)))
            .distinct()
            .toList();
    return spelled.isEmpty() && wrong
        ? context
            .ownSelects()
            .flatMap(select -> Stream.concat(wholeTables(select, shards), labels(select)))
            .distinct()
            .toList()
        : spelled;
  }

  /** The shards have another current database. */
  private Stream<Emitter.Share> databases(BoundSelect select, Shards shards) {
    return select.lookups().stream()
        .filter(shards.lookups()::mayQualify)
        .map(
            call -> {
              TableName table = Objects.requireNonNull(call.table());
              Sql name = Sql.of(Quoting.string(table.database() + "." + table.table()));
              return share(
                  new Site(call.name(), table.toString()),
                  Rule.SERVER_HAZARD,
                  Phrase.LOOKUP_QUALIFIED.of(table),
                  Change.replace(call.name(), name));
            });
  }

  /**
   * One node applies the first table's FINAL to the others, and a cluster only under some plans.
   */
  private Stream<Emitter.Share> finals(BoundSelect select) {
    List<Input> inputs = select.inputs();
    if (inputs.size() < 2
        || !inputs.get(0).source().isFinal()
        || !context.server().spreadsFinal()
        || !select.query().reach().readsShards()) {
      return Stream.empty();
    }
    return inputs.stream()
        .filter(input -> !input.source().isFinal() && mergesRows(input.relation()))
        .map(
            input -> {
              Tokens tokens = select.text().tokens();
              Span source = input.source().span();
              int end =
                  IntStream.range(input.source().target().span().to(), source.to())
                      .filter(at -> input.source().sampled() && tokens.is(at, "SAMPLE"))
                      .findFirst()
                      .orElse(source.to());
              return share(
                  Site.of(input),
                  Rule.UNSAFE_SETTING,
                  Phrase.FINAL_SPREADS.of(input.relation().label()),
                  Change.after(Span.of(end - 1), Change.Layer.TABLE, Sql.of(" FINAL")));
            });
  }

  private boolean mergesRows(Relation relation) {
    Table table = relation.query() == null ? relation.table() : null;
    Engine engine = table == null ? null : context.stored(table).engine();
    return engine instanceof Engine.Plain plain
        ? plain.mergesRows()
        : engine != null && !(engine instanceof Engine.Lookup);
  }

  /** Nothing reads the labels of an IN's right side, and its DISTINCT needs them to differ. */
  private Stream<Emitter.Share> labels(BoundSelect select) {
    return select.memberships().stream()
        .filter(in -> in.text().own() && !select.showsInLabel(in))
        .flatMap(
            in ->
                in.right() instanceof Relation.Subquery own
                    ? Stream.of(own.query())
                    : Stream.empty())
        .filter(query -> query.text().own() && query.branches().size() > 1)
        .flatMap(
            query ->
                query.first().itemsThatMayRepeatALabel().stream()
                    .map(
                        at ->
                            share(
                                Site.of(query.first(), "SELECT"),
                                Rule.SERVER_HAZARD,
                                Phrase.COLUMNS_RELABELLED.of(Phrase.DISTINCT_GOES_BY_LABEL.of()),
                                InSpelling.relabelling(query.first(), at))));
  }

  /** On one node a local table has all the rows, which here its Distributed table has. */
  private Stream<Emitter.Share> wholeTables(BoundSelect select, Shards shards) {
    boolean namesDatabase =
        select.references().stream()
                .anyMatch(
                    name ->
                        name.written().parts().size() > 2 && name.referent() instanceof ColumnId)
            || select.stars().stream().anyMatch(star -> star.written().qualifier().size() > 1);
    Stream<Emitter.Share> joined =
        select.inputs().stream()
            .filter(input -> !namesDatabase)
            .flatMap(
                input ->
                    whole(
                        input.relation(),
                        input.source().target(),
                        input.source().alias() == null,
                        shards));
    Stream<Emitter.Share> tested =
        select.memberships().stream()
            .filter(in -> in.text().own() && !select.showsInLabel(in))
            .flatMap(in -> whole(in.right(), in.operand(), false, shards));
    return Stream.concat(joined, tested);
  }

  private Stream<Emitter.Share> whole(
      Relation relation, Expr written, boolean needsAlias, Shards shards) {
    LostMatches parts = new LostMatches(shards);
    Table distributed = relation instanceof Relation.Plain local ? parts.over(local) : null;
    if (distributed == null
        || !(written instanceof Expr.Name name)
        || !distributed.columns().equals(Objects.requireNonNull(relation.table()).columns())
        // A table with no key may stand over copies, which would then all be read.
        || ((Engine.Distributed) distributed.engine()).shardingKey() == null
        || !parts.lacksRows(relation)) {
      return Stream.empty();
    }
    Sql whole = Sql.of(distributed.name().sql());
    return Stream.of(
        share(
            new Site(name.span(), relation.label()),
            Rule.LOCAL_JOIN_NOT_COLOCATED,
            Phrase.READ_WHOLE.of(distributed.name(), relation.label()),
            Change.replace(name.span(), needsAlias ? whole.add(" AS ").name(name.last()) : whole)));
  }

  private static Emitter.Share share(Site site, Rule rule, Reason reason, Change change) {
    return new Emitter.Share(Finding.edit(site, Strategy.KEEP, rule, reason), List.of(change));
  }
}
