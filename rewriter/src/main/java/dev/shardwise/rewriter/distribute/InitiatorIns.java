package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Reach.Fact;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.Operator;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The INs of a SELECT that the initiator runs. They are not right as they are, since the server
 * pushes a filter down to the shards of any Distributed table below.
 */
final class InitiatorIns {
  /**
   * The plan for them.
   *
   * @param barrier whether the tables of FROM must let no filter through
   * @param liftsPrewhere whether PREWHERE must be applied on the initiator
   */
  record Planned(List<Operator.SemiJoin> semiJoins, boolean barrier, boolean liftsPrewhere) {}

  private final Planning planning;
  private final Context context;
  private final BoundSelect select;
  private final Shards below;
  private final Hazards hazards;
  private final boolean correlated;
  private final boolean prewhereIsSharded;
  private final Shards reached;

  InitiatorIns(Planning planning, BoundSelect select, Shards below, Hazards hazards) {
    this.planning = planning;
    this.context = planning.context();
    this.select = select;
    this.below = below;
    this.hazards = hazards;
    this.correlated = context.isCorrelated(select.text());
    Input filtered = select.prewhere().table();
    this.prewhereIsSharded = filtered != null && filtered.relation().reach().readsShards();
    // A filter reaches the tables of a correlated subquery too.
    Stream<Relation> inside =
        !correlated
            ? Stream.empty()
            : Stream.concat(
                select.memberships().stream().map(Membership::right),
                select.subqueries().stream().map(one -> new Relation.Subquery(one.query(), false)));
    this.reached =
        Shards.of(
            context,
            Stream.concat(
                select.inputs().stream()
                    .map(Input::relation)
                    .filter(table -> correlated || table.reach().filteredReads() > 0),
                inside));
  }

  /** With {@code keepsLookups}, no filter may reach the shards. */
  Planned plan(boolean keepsLookups) {
    Map<Membership, Reason> staying = new HashMap<>(0);
    // The same IN may stand in the select list and in GROUP BY, and must stay the same in both.
    boolean all =
        select.memberships().stream().noneMatch(select::showsInLabel)
            && select.memberships().stream()
                .anyMatch(in -> in.isIn(Place.ITEM) && Pushdown.mayMove(select, in));
    Set<Membership> pushed = new HashSet<>(0);
    boolean barrier = keepsLookups;
    boolean lifts =
        (correlated && prewhereHasSubquery())
            || (keepsLookups
                && select.lookups().stream().anyMatch(call -> call.isIn(Place.PREWHERE)));
    for (Membership in : select.memberships()) {
      if (isPushed(in, all)
          && Doubts.onInitiator(Site.of(in), reached, in.right(), in.isGlobal()).isEmpty()) {
        Reason why = whyItMustStay(in);
        if (why != null) {
          staying.put(in, why);
          lifts |= in.isIn(Place.PREWHERE);
          barrier |= !mayPin(in) && !isOnlyInPrewhere(in);
        }
      }
      if (isPushed(in, all)) {
        pushed.add(in);
      }
    }

    List<Operator.SemiJoin> semiJoins = new ArrayList<>(select.memberships().size());
    for (Membership in : select.memberships()) {
      boolean blocked =
          !correlated
              && (in.isIn(Place.PREWHERE) ? lifts && (barrier || isOnlyInPrewhere(in)) : barrier);
      Reason why = staying.get(in);
      semiJoins.add(
          why != null
              ? stays(in, why, !blocked && mayPin(in))
              : pushed.contains(in) && !blocked ? pushedDown(in) : applied(in));
    }
    return new Planned(semiJoins, barrier, lifts && prewhereIsSharded);
  }

  private boolean prewhereHasSubquery() {
    return select.in(Place.PREWHERE).stream()
        .anyMatch(
            root ->
                root.has(part -> part instanceof Membership || part instanceof Scalar.Subquery));
  }

  private static boolean isOnlyInPrewhere(Membership in) {
    return in.uses().stream().allMatch(use -> use.place() == Place.PREWHERE);
  }

  private boolean isPushed(Membership in, boolean all) {
    Reach reach = in.right().reach();
    return !reached.tables().isEmpty()
        && reach.unknown().isEmpty()
        && !in.isPinned()
        && (all || Pushdown.mayMove(select, in))
        && (prewhereIsSharded || !isOnlyInPrewhere(in))
        && !(in.isExists() && context.server().runsExistsOnce())
        && !(correlated && reach.isCorrelated());
  }

  /** A pin leaves the other filters free to move, but changes the IN's text and needs rand(). */
  private boolean mayPin(Membership in) {
    return !select.showsInLabel(in)
        && !context.server().cachesOnlyDeterministicQueries()
        && hazards.of(Step.PIN_IN, in) == null;
  }

  private @Nullable Reason whyItMustStay(Membership in) {
    Shards.Sight sight = reached.sight(in.right());
    Reach reach = in.right().reach();
    boolean sent = in.isGlobal() || sight.needsInitiator();
    if (reach.has(Fact.RECURSION)) {
      return Phrase.RECURSION_UNSEEN.of();
    }
    if (sight.needsInitiator() && in.right() instanceof Relation.Lookup lookup && lookup.isSet()) {
      return Phrase.SET_TABLE_ABSENT.of();
    }
    if (context.server().filtersByBareName()) {
      return Phrase.FILTER_BY_BARE_NAME.of();
    }
    Reason setting = ShardSettings.replicaHarm(context, !sent && !reach.onOwnNode().isEmpty());
    setting = setting == null && sent ? planning.limits().againstSending(in.right()) : setting;
    if (setting != null) {
      return setting;
    }
    if (correlated && sent) {
      return Phrase.CORRELATION_READS_TWICE.of();
    }
    if (correlated && reach.has(Fact.NESTS)) {
      return Phrase.CORRELATION_UNPARSED.of();
    }
    if (sent && !in.isGlobal() && select.showsInLabel(in)) {
      return Phrase.PUSHED_GLOBAL_CHANGES_LABEL.of();
    }
    Reason fault = sent ? hazards.of(Step.GLOBAL_IN, in) : null;
    return fault != null ? fault : hazards.of(sent ? Step.PUSH_GLOBAL_IN : Step.PUSH_PLAIN_IN, in);
  }

  private Operator.SemiJoin stays(Membership in, Reason why, boolean pinned) {
    Rule rule =
        in.isGlobal()
            ? Rule.UNSAFE_GLOBAL_JOIN
            : reached.sight(in.right()).fansOut() ? Rule.HIDDEN_FAN_OUT : Rule.INITIATOR_ONLY_TABLE;
    Reason reason = Phrase.KEPT_ON_INITIATOR.of(why);
    Node rows = rows(in);
    List<Finding> findings =
        List.of(
            priced(
                in,
                rows,
                Finding.edit(Site.of(in), Strategy.GATHER, rule, reason)
                    .wrongAsWritten(in.isGlobal() && Hazards.isSilent(why))));
    return pinned
        ? new Operator.SemiJoin(in, rows, Operator.Global.WITHOUT, findings)
            .with(Operator.SemiJoin.Option.PINNED)
        : new Operator.SemiJoin(in, rows, Operator.Global.AS_WRITTEN, findings);
  }

  private Operator.SemiJoin pushedDown(Membership in) {
    Site site = Site.of(in);
    Relation right = in.right();
    Shards.Sight sight = reached.sight(right);
    Node rows = rows(in);
    Optional<Finding> doubt = Doubts.onInitiator(site, reached, right, in.isGlobal());
    boolean sends = doubt.isEmpty() && !in.isGlobal() && sight.needsInitiator();
    Finding finding;
    if (doubt.isPresent()) {
      finding = doubt.get();
    } else if (in.isGlobal()) {
      finding = Finding.keep(site, Phrase.GLOBAL_AS_WRITTEN.of());
    } else if (!sends) {
      finding =
          sight.unseen() == null
              ? Finding.keep(site, Phrase.EVERY_SHARD_READS_IT.of(right.label()))
              : Doubts.unseen(site, sight.unseen());
    } else if (sight.fansOut()) {
      Reason reason = Phrase.PUSHED_IN_FANS_OUT.of(right.label());
      finding = Finding.edit(site, Strategy.BROADCAST, Rule.HIDDEN_FAN_OUT, reason);
    } else {
      Reason reason =
          Phrase.PUSHED_IN_IS_ABSENT.of(Objects.requireNonNull(sight.absent()), right.label());
      finding = Finding.edit(site, Strategy.BROADCAST, Rule.INITIATOR_ONLY_TABLE, reason);
    }
    List<Finding> findings = new ArrayList<>(List.of(priced(in, rows, finding)));
    findings.addAll(planning.limits().repeatedReads(site, right, reached.count()));
    Operator.Global global = sends ? Operator.Global.WITH : Operator.Global.AS_WRITTEN;
    return new Operator.SemiJoin(in, rows, global, findings)
        .with(Operator.SemiJoin.Option.PUSHED_DOWN);
  }

  private Operator.SemiJoin applied(Membership in) {
    Finding.Price price =
        planning
            .prices()
            .unchanged(
                Stream.concat(Stream.of(in.right()), select.inputs().stream().map(Input::relation)),
                below.count());
    Finding finding = Finding.keep(Site.of(in), Phrase.APPLIED_ON_INITIATOR.of());
    return new Operator.SemiJoin(
        in,
        rows(in),
        Operator.Global.AS_WRITTEN,
        in.right().reach().unknown().isEmpty() ? List.of(finding.priced(price)) : List.of());
  }

  private Node rows(Membership in) {
    return planning.subplans().once(in.right(), Site.of(in));
  }

  private Finding priced(Membership in, Node rows, Finding finding) {
    return finding.priced(
        planning.prices().onShards(in.right(), in.isGlobal(), rows, reached.count()));
  }
}
