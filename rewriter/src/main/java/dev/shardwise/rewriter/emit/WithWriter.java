package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the WITH clause of one SELECT: each item as planned, the copies of CTEs, and removals. */
record WithWriter(Emitter emitter, BoundSelect select) {
  /**
   * A column may take the place of an alias of WITH, but not of its value written out, and a lambda
   * cannot be written out. So where the SELECTs spell that value differently, each needs its own
   * WITH.
   */
  static boolean needsOwnDefinitions(Emitter emitter, WithItem alias) {
    List<Definitions.Use> uses = emitter.definitions.uses(alias);
    return uses.size() > 1
        && (alias.value() instanceof Expr.Lambda
            || uses.stream().anyMatch(use -> use.select().mayTakeColumnFor(alias)))
        && uses.stream().map(use -> value(emitter, use)).distinct().count() > 1;
  }

  private static Sql value(Emitter emitter, Definitions.Use use) {
    return ScalarWriter.inPlace(emitter, use.user()).copy(use.value());
  }

  void write(List<Change> changes) {
    List<WithItem> items = select.with();
    Clauses clauses = select.written().clauses();
    boolean allSeen = items.size() == clauses.ctes().size() + clauses.withAliases().size();
    int lastKept = -1;
    for (int at = 0; at < items.size(); at++) {
      boolean goes =
          emitter.plan.dissolved().containsKey(items.get(at)) && !leavesStub(items.get(at));
      lastKept = goes ? lastKept : at;
    }
    for (int at = 0; at < items.size(); at++) {
      WithItem item = items.get(at);
      Finding dissolved = emitter.plan.dissolved().get(item);
      if (dissolved != null) {
        Span span = item.span();
        // The comma after it goes, or the one before; before the first stands WITH.
        boolean takesNext =
            (at < lastKept || !allSeen) && select.text().tokens().is(span.to(), ",");
        Span removed =
            takesNext ? new Span(span.from(), span.to() + 1) : new Span(span.from() - 1, span.to());
        Change removal =
            !leavesStub(item)
                ? new Change(removed, Change.Side.INSTEAD, Layer.SETTING, new Sql())
                : new Change(
                    span,
                    Change.Side.INSTEAD,
                    Layer.SETTING,
                    Sql.of("tuple(")
                        .joined(", ", orphans(item))
                        .add(") AS ")
                        .name(OwnNames.PREFIX + "with_" + span.from()));
        changes.add(removal);
        emitter.claim(List.of(dissolved), List.of(removal));
      } else if (item.value() == null) {
        writeCte(item, changes);
      } else {
        Definitions.Use use = emitter.definitions.firstUse(item);
        if (use != null) {
          ScalarWriter.inPlace(emitter, use.user()).write(use.value(), changes);
        }
      }
    }
    defineInherited(lastKept >= 0 || !allSeen, changes);
  }

  private void defineInherited(boolean hasWith, List<Change> changes) {
    List<Sql> items = new ArrayList<>(0);
    for (WithItem alias : select.inheritedAliases()) {
      if (emitter.definesAnew(alias)) {
        emitter.definitions.uses(alias).stream()
            .filter(use -> use.select().equals(select))
            .limit(1)
            .forEach(use -> items.add(value(emitter, use).add(" AS ").name(alias.name())));
      }
    }
    if (!items.isEmpty() && (hasWith || !select.written().clauses().followsCtes())) {
      Sql more = Sql.of(hasWith ? ", " : "WITH ").joined(", ", items).add(" ");
      changes.add(
          Change.before(
              Span.of(select.written().clauses().selectKeyword()), Layer.QUALIFIER, more));
    }
  }

  /** Without a WITH, a later branch would see the CTEs of the first. */
  private boolean leavesStub(WithItem dissolved) {
    return !orphans(dissolved).isEmpty()
        || (select.written().clauses().followsCtes() && dissolved.equals(select.with().get(0)));
  }

  /** The {@code ?} parameters of an item that nothing uses. Each still needs a place. */
  private static List<Sql> orphans(WithItem item) {
    return IntStream.range(item.span().from(), item.isUsed() ? 0 : item.span().to())
        .filter(at -> item.text().tokens().kind(at) == TokenKind.QUESTION_MARK)
        .mapToObj(at -> Emitter.copy(item.text(), Span.of(at), List.of()))
        .toList();
  }

  private void writeCte(WithItem cte, List<Change> changes) {
    List<Subplan> versions = emitter.definitions.versions(cte);
    Sql copies = new Sql();
    for (Subplan version : versions) {
      String name = emitter.definitions.copyName(cte, version);
      if (name == null) {
        emitter.write(version, changes);
      } else {
        Sql body = emitter.copying(() -> emitter.copy(version));
        copies.add(", ").name(name).add(" AS ").add(new Sql().bracketed(body));
        emitter.noteMovedSubquery();
      }
    }
    if (versions.size() > 1) {
      changes.add(Change.after(cte.span(), Layer.SETTING, copies));
    }
  }
}
