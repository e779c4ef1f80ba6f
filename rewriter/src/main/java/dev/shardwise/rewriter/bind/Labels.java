package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The result columns of one SELECT, and the parts of its text that their labels show. */
final class Labels {
  /** How a label shows a scalar. */
  enum Showing {
    NOT,
    /** As in {@code plus(a.id, 1)}. */
    INSIDE,
    WHOLE
  }

  private final BoundSelect select;
  private @Nullable IdentityHashMap<Scalar, Showing> shown;
  private @Nullable List<Output> outputs;
  private boolean outputsRead;

  Labels(BoundSelect select) {
    this.select = select;
  }

  /** Only the first branch of a set operation gives labels, and IN reads none. */
  boolean areRead() {
    BoundQuery.Role role = select.query().role();
    return select.query().first().equals(select)
        && role != BoundQuery.Role.IN_OPERAND
        && (role != BoundQuery.Role.SCALAR || select.items().size() > 1);
  }

  Showing showing(Scalar part) {
    if (shown == null) {
      shown = new IdentityHashMap<>(8);
      for (Scalar item : areRead() ? select.items() : List.<Scalar>of()) {
        if (select.joins().size() > 1 || !givesWayToKey(item)) {
          show(item, Showing.WHOLE, shown);
        }
      }
    }
    return shown.getOrDefault(part, Showing.NOT);
  }

  private void show(Scalar part, Showing how, IdentityHashMap<Scalar, Showing> all) {
    if (all.put(part, how) == how) {
      return;
    }
    if (part instanceof Scalar.Application call) {
      call.arguments().forEach(argument -> show(argument, Showing.INSIDE, all));
    }
    // The old analyzer writes an alias out, unless WITH defines it.
    if (!(part instanceof Scalar.Alias alias)
        || (how == Showing.INSIDE && alias.item() == null && !select.scope().rules().tree())) {
      part.operands().forEach(operand -> show(operand, Showing.INSIDE, all));
    }
    // It shows a window as text, with every alias written out.
    if (!select.scope().rules().tree()) {
      for (Scalar key : windowKeys(part)) {
        key.has(
            inside -> {
              all.put(inside, Showing.INSIDE);
              return false;
            });
      }
    }
  }

  /** The operands that a window function has after its OVER. */
  List<Scalar> windowKeys(Scalar part) {
    if (!(part instanceof Scalar.Call call) || call.nature() != Scalar.Nature.WINDOW) {
      return List.of();
    }
    Span span = call.written().span();
    Tokens tokens = select.text().tokens();
    return call.operands().stream()
        .filter(
            operand ->
                span.contains(operand.written().span())
                    && IntStream.range(span.from(), operand.written().span().from())
                        .anyMatch(at -> tokens.is(at, "OVER")))
        .toList();
  }

  /** The old analyzer labels {@code max(x)} as a bare x under GROUP BY x. */
  boolean givesWayToKey(Scalar item) {
    InputColumn column = isGroupKeyAgain(item) ? item.operands().get(0).column() : null;
    return column != null
        && column.is(Column.Kind.ALIAS)
        && !select.scope().rules().tree()
        && !select.has(Feature.SUBTOTALS)
        && (select.has(Feature.GROUP_BY_ALL) ? select.items() : select.keys().of(Place.GROUP_BY))
            .stream().anyMatch(key -> column.equals(key.column()));
  }

  @Nullable List<Output> outputs() {
    if (!outputsRead) {
      outputs = readOutputs();
      outputsRead = true;
    }
    return outputs;
  }

  private @Nullable List<Output> readOutputs() {
    List<Output> all = new ArrayList<>(select.items().size());
    for (Scalar item : select.items()) {
      if (item instanceof Scalar.Star star) {
        List<Scope.Meaning> columns =
            star.written().transformed() ? null : select.scope().expand(star.written());
        if (columns == null) {
          return null;
        }
        for (Scope.Meaning column : columns) {
          all.add(new Output(column.label(), select.scope().column(column.referent()), item));
        }
      } else if (item.has(part -> part instanceof Scalar.Star || part.is("untuple"))) {
        return null;
      } else {
        all.add(new Output(label(item), item.column(), item));
      }
    }
    return all;
  }

  private static String label(Scalar item) {
    if (item instanceof Scalar.Reference name) {
      return name.meaning() == null || name.fixed()
          ? String.join(".", name.written().parts())
          : name.meaning().label();
    }
    return item instanceof Scalar.Alias alias ? alias.name() : "";
  }

  boolean repeat() {
    Set<String> seen = new HashSet<>();
    for (Output output : Objects.requireNonNullElse(outputs(), List.<Output>of())) {
      if (!seen.add(output.label().isEmpty() ? shape(output.item().written()) : output.label())) {
        return true;
      }
    }
    return false;
  }

  List<Integer> mayRepeat() {
    Set<String> seen = new HashSet<>();
    for (Scalar item : select.items()) {
      if (item.written() instanceof Expr.Aliased aliased) {
        seen.add(aliased.alias());
      }
    }
    List<Integer> positions = new ArrayList<>(0);
    for (int at = 0; at < select.items().size(); at++) {
      Expr item = select.items().get(at).written();
      Expr value = isGroupKeyAgain(select.items().get(at)) ? item.children().get(0) : item;
      if (!(item instanceof Expr.Aliased)
          && !seen.add(value instanceof Expr.Name name ? name.last() : unqualified(value))) {
        positions.add(at);
      }
    }
    return positions;
  }

  /** The old analyzer makes a bare x of {@code min(x)} under GROUP BY x. */
  private static boolean isGroupKeyAgain(Scalar item) {
    return item instanceof Scalar.Call call
        && call.operands().size() == 1
        && Set.of("min", "max", "any", "anylast").contains(call.function());
  }

  /** A label may leave out a name's qualifier. */
  private String unqualified(Expr item) {
    Span span = item.span();
    Tokens tokens = select.text().tokens();
    return hasLiteral(span)
        ? span.toString()
        : IntStream.range(span.from(), span.to())
            .filter(at -> !tokens.is(at, ".") && !tokens.is(at + 1, "."))
            .mapToObj(tokens::value)
            .collect(Collectors.joining(" "));
  }

  private boolean hasLiteral(Span span) {
    Tokens tokens = select.text().tokens();
    return IntStream.range(span.from(), span.to()).anyMatch(at -> tokens.kind(at).isLiteral());
  }

  /** An item with a literal is taken to differ from the others, so that no literal is read. */
  private String shape(Expr item) {
    Span span = item.span();
    return hasLiteral(span) ? span.toString() : select.text().tokens().text(span);
  }
}
