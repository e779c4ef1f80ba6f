package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Trait;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the items of WITH that the server would mishandle there. */
final class WithItems {
  private WithItems() {}

  /** An item that nothing uses is not bound, so its IN is not among the statement's. */
  static boolean hideASubquery(Context context) {
    return !context.sharded().isEmpty()
        && context
            .bound()
            .withItems()
            .anyMatch(item -> !item.isUsed() && item.value() != null && item.holdsSubquery());
  }

  /** Those to take out, and to write where they are used. */
  static Map<WithItem, Finding> dissolved(Context context) {
    Map<WithItem, Finding> dissolved = new HashMap<>(0);
    List<WithItem> items = context.ownSelects().flatMap(select -> select.with().stream()).toList();
    Set<WithItem> shown = items.isEmpty() ? Set.of() : shownInLabels(context);
    for (WithItem item : items) {
      boolean mayGo =
          !item.isUsedUnseen()
              && (!item.isUsed() || (item.value() != null && !shown.contains(item)));
      Fault fault =
          mayGo && context.mayCopy(item.span())
              ? context.server().faultOf(Step.KEEP_IN_WITH, trait -> has(item, trait))
              : null;
      if (fault != null) {
        Reason reason = Phrase.TAKEN_OUT_OF_WITH.of(fault);
        Site site = new Site(Span.of(item.span().from()), "WITH " + item.name());
        dissolved.put(item, Finding.edit(site, Strategy.KEEP, Rule.SERVER_HAZARD, reason));
      }
    }
    return dissolved;
  }

  private static boolean has(WithItem item, Trait trait) {
    Expr value = item.value();
    return switch (trait) {
      case ITEM_IS_UNUSED ->
          !item.isUsed() && (value == null || value.has(Expr.Name.class::isInstance));
      case ITEM_HOLDS_SUBQUERY -> item.holdsSubquery();
      default -> throw new IllegalArgumentException(trait + " is no trait of an item of WITH");
    };
  }

  /** A label shows such an alias by its name only while WITH defines it. */
  private static Set<WithItem> shownInLabels(Context context) {
    Set<WithItem> shown = new HashSet<>();
    for (BoundSelect select : context.selects()) {
      for (Scalar part : select.scalars()) {
        if (part instanceof Scalar.Alias alias
            && alias.item() != null
            && !(alias.value() instanceof Scalar.Subquery)
            && select.showsInsideLabel(alias)) {
          shown.add(alias.item());
        }
      }
    }
    return shown;
  }
}
