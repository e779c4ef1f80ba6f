package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Output;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Scope;
import dev.shardwise.rewriter.distribute.Context;
import dev.shardwise.rewriter.edit.Trace;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Binds a restated text against the old one. A rule moves names among tables and aliases, and could
 * not foresee what each will mean there. So each name that was copied must mean what it did, each
 * new one a column, and each label must stay.
 */
public final class SameNames {
  private final Context before;
  private final Context after;
  private final Trace trace;
  private final Map<Integer, Scalar> names = new HashMap<>();
  private final Map<Integer, Relation> tables = new HashMap<>();
  private final Map<Integer, BoundSelect> selects = new HashMap<>();

  private SameNames(Context before, Context after, Trace trace) {
    this.before = before;
    this.after = after;
    this.trace = trace;
    Tokens tokens = before.text().tokens();
    before
        .ownSelects()
        .forEach(
            select -> {
              selects.put(tokens.start(select.written().clauses().selectKeyword()), select);
              select
                  .inputs()
                  .forEach(
                      input ->
                          tables.put(
                              tokens.start(input.source().target().span().from()),
                              input.relation()));
              select.scalars().stream()
                  .filter(part -> part.written() instanceof Expr.Name)
                  .forEach(name -> names.put(tokens.start(name.written().span().from()), name));
            });
  }

  public static boolean hold(Context before, Context after, Trace trace) {
    SameNames check = new SameNames(before, after, trace);
    return check.keepsParameters() && after.ownSelects().allMatch(check::keepsMeaning);
  }

  /** Each {@code ?} needs a place for its value. */
  private boolean keepsParameters() {
    return parameters(after.text().tokens()).map(trace::origin).distinct().count()
        == parameters(before.text().tokens()).count();
  }

  private static IntStream parameters(Tokens tokens) {
    return IntStream.range(0, tokens.size())
        .filter(at -> tokens.kind(at) == TokenKind.QUESTION_MARK)
        .map(tokens::start);
  }

  private boolean keepsMeaning(BoundSelect select) {
    BoundSelect old = selects.get(origin(select.written().clauses().selectKeyword()));
    return select.inputs().stream().allMatch(this::keepsMeaning)
        && select.scalars().stream()
            .filter(part -> part.written() instanceof Expr.Name)
            .allMatch(name -> keepsMeaning(select, old, name))
        && (old == null || keepsLabels(old, select));
  }

  private boolean keepsMeaning(Input input) {
    Relation old =
        input.source().target() instanceof Expr.Name name
            ? tables.get(origin(name.span().from()))
            : null;
    return old == null
        || (old.getClass().equals(input.relation().getClass())
            && old.label().equals(input.relation().label())
            && definedAlike(old, input.relation()));
  }

  private boolean definedAlike(Relation old, Relation now) {
    return !(old instanceof Relation.Cte cte)
        || before.text().tokens().start(cte.definition().span().from())
            == origin(((Relation.Cte) now).definition().span().from());
  }

  private boolean keepsMeaning(BoundSelect select, @Nullable BoundSelect oldSelect, Scalar name) {
    Scalar old = names.get(origin(name.written().span().from()));
    if (old == null) {
      // Only a key of GROUP BY is named by an alias of ours.
      return name instanceof Scalar.Reference reference
          ? reference.referent() instanceof ColumnId column
              && !reference.fixed()
              && !select.isNameOfAnotherTable(column.input())
          : name instanceof Scalar.Alias alias && OwnNames.includes(alias.name());
    }
    boolean inLabel = select.showsInLabel(name) && oldSelect != null && oldSelect.showsInLabel(old);
    return meaning(old, inLabel).equals(meaning(name, inLabel));
  }

  private static List<?> meaning(Scalar name, boolean inLabel) {
    if (!(name instanceof Scalar.Reference reference)) {
      return List.of(name.getClass());
    }
    ColumnId column = reference.referent().stored();
    Scope.Meaning meaning = reference.meaning();
    return List.of(
        column == null
            ? reference.referent()
            : Arrays.asList(column.input().qualifier(), column.name()),
        inLabel && meaning != null ? List.of(meaning.label(), meaning.labelInside()) : List.of());
  }

  /** A label that only the server knows follows from the names in it. */
  private static boolean keepsLabels(BoundSelect old, BoundSelect select) {
    BoundQuery.Role role = old.query().role();
    List<Output> wanted = old.outputs();
    List<Output> outputs = select.outputs();
    if (role == BoundQuery.Role.IN_OPERAND || role == BoundQuery.Role.SCALAR) {
      return old.stars().isEmpty() || select.stars().isEmpty() || sameLabels(wanted, outputs);
    }
    return sameLabels(wanted, outputs);
  }

  private static boolean sameLabels(@Nullable List<Output> wanted, @Nullable List<Output> outputs) {
    return wanted != null
        && outputs != null
        && wanted.size() == outputs.size()
        && IntStream.range(0, wanted.size())
            .allMatch(
                at ->
                    wanted.get(at).label().isEmpty()
                        || wanted.get(at).label().equals(outputs.get(at).label()));
  }

  private int origin(int token) {
    return trace.origin(after.text().tokens().start(token));
  }
}
