package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.JoinStep;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Standing;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Chain;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a subquery around a table must do, for the SELECT to mean what it did. */
public final class Envelopes {
  private Envelopes() {}

  /** The plan with its names spelled, and with any further subqueries that they need. */
  public static Verdict<Pipeline, Reason> complete(Context context, Pipeline plan) {
    Chain chain = plan.chain();
    if (chain == null || (plan.standings().isEmpty() && !chain.isReordered())) {
      return Verdict.yes(plan);
    }
    Pipeline fitted = plan;
    List<Side> sides = plan.sides();
    for (int position = 0; position < sides.size(); position++) {
      Side side = sides.get(position);
      if (side.envelope() != null) {
        Verdict<Envelope, Reason> verdict = fit(context, chain, side);
        if (verdict instanceof Verdict.No<Envelope, Reason> no) {
          return Verdict.no(no.against());
        }
        Envelope envelope = verdict.result().orElseThrow();
        boolean same =
            envelope.options().equals(side.envelopeOrPlain().options())
                && envelope.computed().isEmpty();
        fitted = same ? fitted : fitted.with(position, side.in(envelope));
      }
    }
    Map<Input, Standing> standings = fitted.standings();
    Naming naming = Naming.of(plan.select(), chain.order(), standings, !plan.onShards());
    if (naming == null) {
      return Verdict.no(namesWouldChange(standings.keySet()));
    }
    boolean wrapsMore = false;
    for (int position = 0; position < sides.size(); position++) {
      Side side = sides.get(position);
      if (naming.wraps(side.input()) && !standings.containsKey(side.input())) {
        fitted = fitted.with(position, side.in(Envelope.PLAIN));
        wrapsMore = true;
      }
    }
    return wrapsMore ? complete(context, fitted) : Verdict.yes(fitted.named(naming));
  }

  static Reason namesWouldChange(Collection<Input> tables) {
    return Phrase.NAMES_WOULD_CHANGE.of(
        tables.stream().map(table -> table.relation().label()).toList());
  }

  private static Verdict<Envelope, Reason> fit(Context context, Chain chain, Side side) {
    Reason against = against(context, chain.select(), side);
    return against != null
        ? Verdict.no(against)
        : AliasColumns.toCompute(context, chain.select(), side.input())
            .map(asOneNodeDoes(context, chain, side)::computing);
  }

  private static Envelope asOneNodeDoes(Context context, Chain chain, Side side) {
    Server server = context.server();
    BoundSelect select = chain.select();
    Envelope envelope = side.envelopeOrPlain();
    Input input = side.input();
    if (Hazards.of(context, chain).of(Step.INHERIT_WITH, input, side.exchange()) != null) {
      envelope = envelope.with(Envelope.Option.SHIELDS_COLUMNS).with(Envelope.Option.BARRIER);
      // Of a table, unlike a subquery, only the columns that are read take an alias's place.
      boolean isTable =
          !(input.relation() instanceof Relation.Subquery
              || input.relation() instanceof Relation.Cte);
      envelope = isTable ? envelope.with(Envelope.Option.AS_VIEW) : envelope;
    }
    if (input.source().isFinal() && server.ignoresFinal(input.index(), select.inputs().size())) {
      envelope = envelope.with(Envelope.Option.DROPS_FINAL);
    }
    return input.equals(select.prewhere().table()) && dropsPaddedRows(server, select)
        ? envelope.with(Envelope.Option.MARKS_ROWS)
        : envelope;
  }

  private static boolean dropsPaddedRows(Server server, BoundSelect select) {
    return !select.filters().isEmpty() && anyWhereDropsPaddedRows(server, select);
  }

  private static boolean anyWhereDropsPaddedRows(Server server, BoundSelect select) {
    return server.repeatsPrewhereInWhere()
        && !select.in(Place.PREWHERE).isEmpty()
        && select.joins().stream().anyMatch(JoinStep::padsLeft);
  }

  private static @Nullable Reason against(Context context, BoundSelect select, Side side) {
    Input input = side.input();
    if (!input.equals(select.prewhere().table())) {
      return null;
    }
    Scalar prewhere = select.in(Place.PREWHERE).get(0);
    if (input.source().isFinal() && side.envelopeOrPlain().has(Envelope.Option.LIFTS_PREWHERE)) {
      return Phrase.PREWHERE_BEFORE_FINAL.of();
    }
    boolean movable =
        !prewhere.written().has(Expr.Aliased.class::isInstance)
            && (!select.text().own() || context.mayCopy(select.written().span()))
            && select.prewhere().names().stream().allMatch(name -> isOwn(name, select, input));
    return movable ? null : Phrase.PREWHERE_NEEDS_MORE.of(input.relation().label());
  }

  private static boolean isOwn(Scalar.Reference name, BoundSelect select, Input input) {
    // Of an alias and a column with one name, PREWHERE has the column.
    Referent referent =
        name.meaning() != null && select.hiddenByWith(input).contains(name.written().last())
            ? name.meaning().referent()
            : name.referent();
    ColumnId column = referent.stored();
    return referent == Referent.Other.LAMBDA_PARAMETER
        || (!name.select().equals(select) && !name.fixed())
        || (referent instanceof Referent.UsingKey key && input.column(key.name()) != null)
        || (column != null && column.input().equals(input));
  }
}
