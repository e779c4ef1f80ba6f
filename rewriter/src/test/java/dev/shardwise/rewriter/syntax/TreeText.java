package dev.shardwise.rewriter.syntax;

import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Writes a tree in the notation of {@code syntax/expressions.txt} and {@code queries.txt}. */
record TreeText(Tokens tokens) {
  String of(Expr expr) {
    if (expr instanceof Expr.Name name) {
      return String.join(".", name.parts());
    }
    if (expr instanceof Expr.Value) {
      return "#" + tokens.text(expr.span());
    }
    if (expr instanceof Expr.Subquery subquery) {
      return of(subquery.query());
    }
    return label(expr) + "(" + of(expr.children()) + ")";
  }

  private String of(List<Expr> exprs) {
    return exprs.stream().map(this::of).collect(joining(", "));
  }

  private String label(Expr expr) {
    if (expr instanceof Expr.Operation operation) {
      return operation.operator().name();
    }
    if (expr instanceof Expr.Call call) {
      Window over = call.over();
      return over == null ? call.name() : call.name() + of(over);
    }
    if (expr instanceof Expr.In in) {
      String form = in.form() == Expr.In.Form.OPERATOR ? "" : in.form().name();
      return "In" + notes(form, when(in.global(), "global"), when(in.negated(), "not"));
    }
    if (expr instanceof Expr.Star star) {
      return "Star"
          + notes(
              String.join(".", star.qualifier()),
              star.pattern() == null ? "" : "columns " + tokens.text(star.pattern()),
              when(!star.except().isEmpty(), "except " + String.join(" ", star.except())),
              when(star.transformed(), "transformed"));
    }
    if (expr instanceof Expr.Lambda lambda) {
      return "Lambda" + lambda.parameters();
    }
    String kind = expr.getClass().getSimpleName();
    return expr instanceof Expr.Aliased aliased ? kind + notes(aliased.alias()) : kind;
  }

  private String of(Window window) {
    return notes(
        "over",
        window.name() == null ? "" : window.name(),
        when(!window.partitionBy().isEmpty(), "by " + of(window.partitionBy())));
  }

  String of(Query query) {
    if (!(query instanceof SetOperation operation)) {
      return "{" + String.join("; ", parts((Select) query)) + "}";
    }
    StringBuilder text = new StringBuilder("<").append(of(operation.branches().get(0)));
    for (int i = 0; i < operation.steps().size(); i++) {
      SetOperation.Step step = operation.steps().get(i);
      text.append(' ').append(step.kind()).append(' ').append(step.quantifier());
      text.append(' ').append(of(operation.branches().get(i + 1)));
    }
    return text.append('>').toString();
  }

  private List<String> parts(Select select) {
    List<String> parts = new ArrayList<>();
    Clauses clauses = select.clauses();
    for (Clauses.Cte cte : clauses.ctes()) {
      parts.add(
          "cte " + cte.name() + notes(when(!cte.plain(), "not plain")) + " " + of(cte.query()));
    }
    if (select.from() != null) {
      parts.add("from " + of(select.from()));
    }
    select.joins().forEach(join -> parts.add(of(join)));
    for (ArrayJoin join : clauses.arrayJoinClauses()) {
      parts.add(when(join.left(), "left ") + "arrays after " + join.tablesBefore());
    }
    clauses.windows().forEach((name, window) -> parts.add(name + of(window)));
    select.forEachExpr((place, expr) -> parts.add(lower(place) + " " + of(expr)));
    Stream.of(Clauses.Feature.values()).filter(clauses::has).map(Enum::name).forEach(parts::add);
    return parts;
  }

  private String of(Join join) {
    Join.Head head = join.head();
    return join.kind()
        + notes(
            when(head.locality() >= 0, head.global() ? "global" : "local"),
            when(head.strictness() != Join.Strictness.DEFAULT, lower(head.strictness())),
            when(head.natural(), "natural"),
            when(!join.using().isEmpty(), "using"))
        + " "
        + of(join.source());
  }

  private String of(Source source) {
    return of(source.target())
        + notes(
            source.alias() == null ? "" : "as " + source.alias(),
            when(source.renamesColumns(), "renamed"),
            when(source.isFinal(), "final"),
            when(source.sampled(), "sampled"));
  }

  private static String notes(String... notes) {
    List<String> given = Stream.of(notes).filter(note -> !note.isEmpty()).toList();
    return when(!given.isEmpty(), given.toString());
  }

  private static String when(boolean condition, String text) {
    return condition ? text : "";
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
