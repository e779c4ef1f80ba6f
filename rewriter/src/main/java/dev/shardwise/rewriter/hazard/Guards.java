package dev.shardwise.rewriter.hazard;

import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Movability;
import dev.shardwise.rewriter.rel.ReadSet.Fact;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The server keeps the order of WHERE's conditions, but not once it has split it or pushed it down.
 */
public final class Guards {
  /** Conversions of text that have no fallback. */
  private static final Pattern PARSERS =
      Pattern.compile(
          "(?!.*or(null|zero|default))((accurate)?cast|parse.*|to(u?int|float|decimal|date|uuid|ipv).*)");

  /** For each column, so that the text grows no faster than WHERE does. */
  private static final int MOST_GUARDS = 4;

  private Guards() {}

  /** Whether a condition of WHERE after the first may throw. */
  public static boolean mayBeNeeded(Block block) {
    return block.where().stream().skip(1).anyMatch(Movability::mayThrow);
  }

  /**
   * The conditions, where each that divides or parses is behind the earlier ones that test the same
   * columns.
   */
  public static List<Expression> added(List<Expression> conditions) {
    if (conditions.stream().skip(1).noneMatch(Guards::isPartial)) {
      return conditions;
    }
    List<Expression> guarded = new ArrayList<>(conditions);
    Map<Object, List<Integer>> tests = new HashMap<>();
    for (int at = 0; at < conditions.size(); at++) {
      Expression condition = conditions.get(at);
      List<List<Integer>> earlier =
          Lists.map(
              subjects(condition),
              column -> tests.computeIfAbsent(column, unused -> new ArrayList<>()));
      List<Expression> before =
          earlier.stream()
              .flatMap(
                  all -> all.subList(Math.max(0, all.size() - MOST_GUARDS), all.size()).stream())
              .distinct()
              .sorted()
              .map(conditions::get)
              .toList();
      if (isPartial(condition) && !before.isEmpty()) {
        guarded.set(at, new Expression.Guarded(condition, before));
      } else if (mayBeRepeated(condition)) {
        int index = at;
        earlier.forEach(all -> all.add(index));
      }
    }
    return guarded;
  }

  private static List<Object> subjects(Expression condition) {
    Set<Object> all = new LinkedHashSet<>();
    condition.visit(
        part -> {
          Expression read = part instanceof Expression.Outer outer ? outer.value() : part;
          if (read instanceof ColumnId || read instanceof Expression.Opaque) {
            all.add(read instanceof Expression.Opaque opaque ? opaque.name() : read);
          }
        });
    return List.copyOf(all);
  }

  /** The server computes equal scalar subqueries once, unless they are correlated. */
  private static boolean mayBeRepeated(Expression condition) {
    return !condition.has(
        part ->
            part instanceof Expression.Subquery subquery
                ? !subquery.ref().isScalar()
                    || subquery.source().reads().isCorrelated()
                    || subquery.source().reads().has(Fact.VARIES)
                : part instanceof Expression.Call call && call.nature() != Nature.DETERMINISTIC);
  }

  /** What people guard: divisions, and conversions of text. An {@code if} has its guard inside. */
  private static boolean isPartial(Expression condition) {
    boolean pinnedIf = condition.is("or") && condition.arguments().get(0).is("if");
    return !condition.is("if")
        && !pinnedIf
        && condition.has(
            part ->
                part instanceof Expression.Call call
                    && (dividesByColumn(call) || parsesText(call)));
  }

  private static boolean dividesByColumn(Expression.Call call) {
    return (call.is("modulo") || call.is("intdiv"))
        && call.operands().stream().skip(1).anyMatch(divisor -> !divisor.isConstant());
  }

  private static boolean parsesText(Expression.Call call) {
    return call.template() != null
        && !call.operands().isEmpty()
        && mayBeText(call.operands().get(0))
        && PARSERS.matcher(call.functionName()).matches();
  }

  private static boolean mayBeText(Expression value) {
    return !value.isConstant()
        && (Movability.reads(value, DataType::isText)
            || value.has(part -> part instanceof Expression.Literal literal && literal.isString()));
  }
}
