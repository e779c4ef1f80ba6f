package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.ColumnId;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.distribute.Totality;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of a SELECT in two steps: over the groups of one table, and then over the joined
 * groups. A joined group stands for as many rows as it has, and a padded one for one row of default
 * values.
 */
final class PartialAggregates {
  private static final String ROWS = OwnNames.PREFIX + "rows";

  /** A row that comes twice changes nothing. */
  private static final Pattern OF_VALUES =
      Pattern.compile("min|max|uniq|uniqexact|(min|max|uniq|uniqexact)if");

  private final BoundSelect select;
  private final Input table;
  private final boolean padded;
  private final List<Sql> partials = new ArrayList<>(List.of(Copies.as(Sql.of("count()"), ROWS)));
  private final List<Change> changes = new ArrayList<>();
  private final List<Span> consumed = new ArrayList<>();
  private final Set<String> labels = new HashSet<>();

  PartialAggregates(BoundSelect select, Input table) {
    this.select = select;
    this.table = table;
    this.padded = select.pads(table);
  }

  /** The items of the first step. */
  List<Sql> partials() {
    return partials;
  }

  List<Change> changes() {
    return changes;
  }

  /** Whether the name is read only in the first step. */
  boolean consumes(Scalar.Reference name) {
    return consumed.stream().anyMatch(span -> span.contains(name.written().span()));
  }

  /** Returns false for an aggregate that cannot be split, or whose label cannot be kept. */
  boolean add(Scalar.Call call) {
    Tokens tokens = select.text().tokens();
    Span span = call.written().span();
    boolean distinct = tokens.is(span.from() + 2, "DISTINCT");
    if (tokens.closer(span.from() + 1) + 1 != span.to()) {
      return false;
    }
    boolean own =
        !call.operands().isEmpty()
            && call.readsOnly(table)
            && call.operands().stream()
                .allMatch(one -> one.isSelfContained() && Totality.holdsFor(one));
    String label = label(call);
    boolean keepsLabel = !select.showsInLabel(call) || label != null;
    Sql instead = distinct || !keepsLabel ? null : own ? merged(call) : weighted(call);
    if (instead == null) {
      return ignoresRepeats(call, distinct);
    }
    // One alias cannot stand for two different partial aggregates.
    if (own && select.showsInLabel(call) && !labels.add(Objects.requireNonNull(label))) {
      return false;
    }
    if (own) {
      consumed.add(span);
    }
    changes.add(
        Change.replace(
            span,
            select.showsInLabel(call)
                ? Copies.as(instead, Objects.requireNonNull(label))
                : instead));
    return true;
  }

  private static boolean ignoresRepeats(Scalar.Call call, boolean distinct) {
    return OF_VALUES.matcher(call.function()).matches()
        || (distinct && call.function().matches("count|sum|avg"));
  }

  /** Null unless it is a whole result column, over nothing or over a name. */
  private @Nullable String label(Scalar.Call call) {
    List<Scalar> operands = call.operands();
    String argument =
        operands.isEmpty()
            ? ""
            : operands.size() > 1
                ? null
                : operands.get(0) instanceof Scalar.Reference name && name.meaning() != null
                    ? name.meaning().labelInside()
                    : isOne(operands.get(0)) ? "1" : null;
    return argument == null || !select.items().contains(call)
        ? null
        : ((Expr.Call) call.written()).name() + "(" + argument + ")";
  }

  private static boolean isOne(Scalar operand) {
    return operand instanceof Scalar.Literal literal && "1".equals(literal.read());
  }

  /** For an aggregate over the table's own columns. */
  private @Nullable Sql merged(Scalar.Call call) {
    Scalar value = call.operands().get(0);
    if (call.operands().size() > 1) {
      return call.is("sumif") && !padded ? Copies.call("sum", partial(Copies.of(call))) : null;
    }
    return switch (call.function()) {
      case "count" -> count(value);
      case "countif" ->
          total(
              Copies.of(call),
              () ->
                  Copies.call(
                      "toUInt64",
                      Copies.call("ifNull", ofDefaults(value), Sql.of("0")).add(" != 0")));
      case "sum" -> holdsNumbers(value) ? sum(value) : null;
      case "avg" -> holdsIntegers(value) ? Copies.call("divide", sum(value), count(value)) : null;
      case "min", "max" ->
          value instanceof Scalar.Reference || (!padded && !computesWithConstant(value))
              ? Copies.call(call.function(), partial(Copies.of(call)))
              : null;
      default -> null;
    };
  }

  /** The server makes {@code max(x) + 1} of {@code max(x + 1)}, which is 1 for no rows. */
  private static boolean computesWithConstant(Scalar value) {
    return Stream.of("plus", "minus", "multiply", "divide").anyMatch(value::is)
        && value.expanded().operands().stream().anyMatch(one -> one.references().isEmpty());
  }

  private Sql count(Scalar value) {
    return total(
        Copies.call("count", Copies.of(value)),
        () -> Copies.call("toUInt64", Copies.call("isNotNull", ofDefaults(value))));
  }

  /** The default of a bare column is that of its sum. */
  private Sql sum(Scalar value) {
    Sql part = partial(Copies.call("sum", Copies.of(value)));
    return Copies.call(
        "sum",
        !padded || value instanceof Scalar.Reference
            ? part
            : Copies.call("if", isMatched(), part, ofDefaults(value)));
  }

  /** A count is never NULL, even under {@code join_use_nulls}. */
  private Sql total(Sql count, Supplier<Sql> ofPaddedRow) {
    Sql part = partial(count);
    return Copies.call(
        "sum",
        padded
            ? Copies.call("if", isMatched(), Copies.call("assumeNotNull", part), ofPaddedRow.get())
            : part);
  }

  /** For an aggregate over anything else. */
  private @Nullable Sql weighted(Scalar.Call call) {
    Sql rows = Copies.column(table, ROWS);
    Sql weight =
        padded
            ? Copies.call("greatest", Copies.call("ifNull", rows, Sql.of("0")), Sql.of("1"))
            : rows;
    List<Scalar> operands = call.operands();
    if (operands.isEmpty() || (operands.size() == 1 && isOne(operands.get(0)))) {
      return call.is("count") ? Copies.call("sum", weight) : null;
    }
    Scalar value = operands.get(0);
    if (operands.size() > 1
        || value.has(
            part ->
                part instanceof Scalar.Star
                    || (part instanceof Scalar.Alias alias && alias.defines()))) {
      return null;
    }
    return switch (call.function()) {
      case "count" ->
          Copies.call(
              "sum",
              Copies.call("if", Copies.call("isNull", Copies.of(value)), Sql.of("0"), weight));
      case "countif" ->
          Copies.call(
              "sum",
              Copies.call(
                  "if", Copies.call("ifNull", Copies.of(value), Sql.of("0")), weight, Sql.of("0")));
      case "sum" ->
          holdsIntegers(value)
              ? Copies.call("sum", Copies.call("multiply", Copies.of(value), weight))
              : null;
      default -> null;
    };
  }

  private static boolean holdsIntegers(Scalar value) {
    return value instanceof Scalar.Reference name
        && name.referent() instanceof ColumnId column
        && column.type().holdsIntegers();
  }

  /** An Enum can be summed too, and its default is not 0. */
  private static boolean holdsNumbers(Scalar value) {
    return value.references().stream()
        .noneMatch(name -> Forms.column(name).type().name().contains("Enum"));
  }

  private Sql isMatched() {
    return Copies.call("ifNull", Copies.column(table, ROWS), Sql.of("0")).add(" > 0");
  }

  /**
   * In a padded row, a column of the groups has the very default that the table's column would have
   * had.
   */
  private Sql ofDefaults(Scalar value) {
    return Copies.of(
        value,
        name -> partial(Copies.call("any", Copies.column(table, Forms.column(name).name()))));
  }

  private Sql partial(Sql aggregate) {
    String name = OwnNames.PREFIX + "part" + partials.size();
    partials.add(Copies.as(aggregate, name));
    return Copies.column(table, name);
  }
}
