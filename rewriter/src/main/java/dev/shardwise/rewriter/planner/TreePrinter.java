package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.cost.Cardinality;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Ordering;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.SubqueryRef;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.unparse.SqlWords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Shows a tree, one operator to a line. A {@code ?} stands for each literal, so it is safe to log.
 */
public final class TreePrinter {
  private static final Map<String, String> OPERATORS =
      Map.of("equals", " = ", "and", " AND ", "or", " OR ", "less", " < ", "greater", " > ");

  private final @Nullable Cardinality cardinality;
  private final List<String> lines = new ArrayList<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final Set<Subplan> shown = new HashSet<>();

  private TreePrinter(@Nullable Cardinality cardinality) {
    this.cardinality = cardinality;
  }

  /** With a cardinality, each table and SELECT has its estimate. */
  public static List<String> lines(Subplan root, @Nullable Cardinality cardinality) {
    TreePrinter printer = new TreePrinter(cardinality);
    printer.print(root.root(), 0, "");
    return printer.lines;
  }

  private void print(Rel rel, int depth, String lead) {
    lines.add("  ".repeat(depth) + lead + describe(rel) + properties(rel));
    if (rel instanceof Rel.SetOp operation) {
      operation.branches().forEach(branch -> print(branch, depth + 1, ""));
    } else if (rel instanceof Rel.Derived derived && shown.add(derived.subplan())) {
      print(derived.subplan().root(), depth + 1, "");
    } else if (rel instanceof Rel.Stage stage) {
      print(stage.input(), depth + 1, "");
      if (stage instanceof Rel.Join join) {
        print(join.right(), depth + 1, "");
      }
      Set<SubqueryRef> seen = new HashSet<>();
      stage
          .expressions()
          .forEach(
              value ->
                  value.visit(
                      part -> {
                        if (part instanceof Expression.Subquery subquery
                            && seen.add(subquery.ref())) {
                          print(subquery.rows(), depth + 1, "$" + number(subquery.ref()) + ": ");
                        }
                      }));
    }
  }

  private String describe(Rel rel) {
    if (rel instanceof Rel.Scan scan) {
      String qualifier = scan.ref().qualifier();
      return "Scan "
          + (scan.local() == null ? scan.label() : scan.local().name())
          + (qualifier == null ? "" : " AS " + qualifier)
          + (scan.isFinal() ? " FINAL" : "");
    }
    if (rel instanceof Rel.Derived derived) {
      String name =
          derived.ref() == null
              ? null
              : derived.isView() ? derived.label() : derived.subject().qualifier();
      return "Subplan"
          + (name == null ? "" : " " + name)
          + (shown.contains(derived.subplan())
              ? ", as above"
              : derived.subplan().form() == Subplan.Form.OPAQUE ? ", opaque" : "");
    }
    if (rel instanceof Rel.SetOp operation) {
      return "SetOp "
          + operation.steps().stream().map(SqlWords::of).collect(Collectors.joining(", "));
    }
    return rel instanceof Rel.Stage stage ? describe(stage).strip() : "OneRow";
  }

  private String describe(Rel.Stage stage) {
    String name = stage.getClass().getSimpleName() + " ";
    if (stage instanceof Rel.Exchange exchange) {
      return switch (exchange.kind()) {
        case GATHER -> "Gather";
        case BROADCAST -> "Broadcast";
        case SHUFFLE ->
            "Shuffle" + by(exchange.shuffle().keys()) + " into " + exchange.shuffle().buckets();
      };
    }
    if (stage instanceof Rel.Project project) {
      return name + (project.choice().has(Option.STAR) ? "*" : items(project.items()));
    }
    if (stage instanceof Rel.Aggregate aggregate) {
      return name + (items(aggregate.calls()) + by(aggregate.keys())).strip();
    }
    if (stage instanceof Rel.Window window) {
      return name + items(window.calls());
    }
    if (stage instanceof Rel.ArrayJoin arrays) {
      return name + items(arrays.elements());
    }
    if (stage instanceof Rel.Limit limit) {
      return name + list(limit.counts()) + by(limit.by());
    }
    String kind =
        stage instanceof Rel.Join join
            ? join.type() + " "
            : stage instanceof Rel.Filter filter && filter.clause() == Rel.Filter.Clause.PREWHERE
                ? "PREWHERE "
                : "";
    return name + kind + list(stage.expressions());
  }

  private String by(List<Expression> keys) {
    return keys.isEmpty() ? "" : " BY " + list(keys);
  }

  /** Those that the operator changes, or that a table or SELECT ends with. */
  private String properties(Rel rel) {
    List<String> all = new ArrayList<>();
    Partitioning rows =
        rel instanceof Rel.Scan || rel instanceof Rel.Join || rel instanceof Rel.Project
            ? Partitioning.of(rel)
            : Partitioning.UNKNOWN;
    if (rows.kind() == Partitioning.Kind.REPLICATED || rows.isSharded()) {
      all.add(
          !rows.isSharded()
              ? "replicated"
              : !rows.hasKey()
                  ? "on any shard"
                  : "sharded by "
                      + rows.keys().stream()
                          .map(key -> list(key.slots()))
                          .distinct()
                          .collect(Collectors.joining(" or ")));
    }
    if (rel instanceof Rel.Project && Ordering.of(rel) != null) {
      all.add("sorted");
    }
    for (Finding finding :
        rel instanceof Rel.Project project ? project.choice().findings() : List.<Finding>of()) {
      finding.settings().forEach((setting, value) -> all.add(setting + " = " + value));
    }
    if (cardinality != null && rel instanceof Rel.Source source) {
      all.add(String.format(Locale.ROOT, "about %,.0f rows", cardinality.rows(source)));
    }
    return all.isEmpty() ? "" : "  [" + String.join("; ", all) + "]";
  }

  private String items(List<Rel.Item> items) {
    return items.stream()
        .map(
            item -> {
              String value = of(item.value());
              boolean passes =
                  item.value().bare() instanceof ColumnId column
                      && column.name().equals(item.column().name())
                      && (column.table() != null || column.equals(item.column()));
              return passes ? value : of(item.column()) + " := " + value;
            })
        .collect(Collectors.joining(", "));
  }

  private String list(List<Expression> values) {
    return values.stream().map(this::of).collect(Collectors.joining(", "));
  }

  private String of(Expression written) {
    Expression value = written.bare();
    if (value instanceof ColumnId column) {
      TableRef table = column.table();
      return column.name().isEmpty()
          ? "#" + number(column)
          : (table == null || table.qualifier() == null ? "" : table.qualifier() + ".")
              + column.name();
    }
    if (value instanceof Expression.Call call) {
      String operator = OPERATORS.get(call.function());
      return operator == null
          ? call.function() + "(" + list(call.operands()) + ")"
          : call.operands().stream()
              .map(
                  operand ->
                      operand.is("and") || operand.is("or") ? "(" + of(operand) + ")" : of(operand))
              .collect(Collectors.joining(operator));
    }
    if (value instanceof Expression.Subquery subquery) {
      SubqueryRef ref = subquery.ref();
      return (ref.isScalar()
              ? ""
              : ref.isExists()
                  ? "EXISTS "
                  : list(subquery.operands())
                      + (subquery.isGlobal() && !(subquery.rows() instanceof Rel.Exchange)
                          ? " GLOBAL"
                          : "")
                      + (ref.isNegated() ? " NOT IN " : " IN "))
          + "$"
          + number(ref);
    }
    if (value instanceof Expression.Opaque opaque) {
      return "opaque(" + opaque.name() + ")";
    }
    return value instanceof Expression.Outer outer
        ? "outer(" + of(outer.value()) + ")"
        : value instanceof Expression.Guarded guarded
            ? "guarded(" + of(guarded.condition()) + ")"
            : "?";
  }

  private int number(Object node) {
    return numbers.computeIfAbsent(node, unused -> numbers.size() + 1);
  }
}
