package dev.shardwise.lint.source;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.AssignExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.NameExpr;
import com.github.javaparser.ast.nodeTypes.NodeWithBody;
import com.github.javaparser.ast.stmt.IfStmt;
import com.github.javaparser.ast.stmt.SwitchEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a local variable that a statement is built up in, by {@code +=} or {@code append}. */
final class JavaAccumulators {
  private final JavaStrings strings;
  private final IdentityHashMap<VariableDeclarator, List<Step>> steps = new IdentityHashMap<>();

  /** Either starts the variable's text anew, or adds to it. */
  private record Step(Node node, boolean starts, List<Expression> parts, List<Node> scaffolding) {}

  JavaAccumulators(CompilationUnit unit, JavaNames names, JavaStrings strings) {
    this.strings = strings;
    for (NameExpr use : unit.findAll(NameExpr.class)) {
      Step step = step(use);
      if (step != null && names.declaration(use).orElse(null) instanceof VariableDeclarator v) {
        steps.computeIfAbsent(v, key -> new ArrayList<>()).add(step);
      }
    }
  }

  boolean changes(VariableDeclarator variable) {
    return steps.containsKey(variable);
  }

  /** One root for each time that the variable is started. */
  List<Contents.Root> roots(VariableDeclarator variable) {
    List<Step> all = new ArrayList<>();
    all.add(new Step(variable, true, variable.getInitializer().stream().toList(), List.of()));
    steps.getOrDefault(variable, List.of()).stream()
        .sorted(Comparator.comparing(step -> strings.place(step.node).start()))
        .forEach(all::add);
    List<Contents.Root> roots = new ArrayList<>();
    for (int first = 0; first < all.size(); first++) {
      Step start = all.get(first);
      if (start.starts) {
        List<Template> parts = new ArrayList<>(List.of(template(start)));
        for (Step step : all.subList(first + 1, all.size())) {
          if (!step.starts && !excludes(start.node, step.node)) {
            parts.add(guarded(template(step), step.node, start.node));
          } else if (step.starts && isSure(step.node, start.node)) {
            break;
          }
        }
        Known known = all.stream().allMatch(Step::starts) ? Known.EVERYTHING : Known.TABLES;
        roots.add(
            new Contents.Root(strings.place(start.node), new Template.Sequence(parts), known));
      }
    }
    return roots;
  }

  private static @Nullable Step step(NameExpr use) {
    Node parent = JavaNames.parent(use);
    if (parent instanceof AssignExpr assignment && isSame(assignment.getTarget(), use)) {
      List<Expression> parts = JavaStrings.operands(assignment.getValue());
      boolean extendsItself = parts.get(0).equals(use);
      List<Node> scaffolding = new ArrayList<>();
      parts.stream().skip(1).forEach(part -> scaffolding.add(JavaNames.parent(part)));
      return new Step(
          assignment,
          !extendsItself && assignment.getOperator() == AssignExpr.Operator.ASSIGN,
          parts.subList(extendsItself ? 1 : 0, parts.size()),
          scaffolding);
    }
    List<Expression> appended = new ArrayList<>();
    Node chain = use;
    while (JavaNames.parent(chain) instanceof MethodCallExpr call
        && JavaStrings.isAppend(call)
        && isSame(JavaStrings.receiver(call), chain)) {
      appended.add(call.getArgument(0));
      chain = call;
    }
    return appended.isEmpty() ? null : new Step(chain, false, appended, List.of());
  }

  private Template template(Step step) {
    step.scaffolding.forEach(strings::consume);
    return new Template.Sequence(step.parts.stream().map(strings::template).toList());
  }

  /** Wraps a step in a choice for each branch or loop that holds it, and not the start. */
  private Template guarded(Template step, Node node, Node start) {
    Template result = step;
    for (Node inner : branchesAround(node, start)) {
      if (JavaNames.parent(inner) instanceof IfStmt branch) {
        result =
            new Template.Choice(
                "if " + strings.text(branch.getCondition()),
                isSame(branch.getThenStmt(), inner)
                    ? List.of(result, Template.NOTHING)
                    : List.of(Template.NOTHING, result));
      } else {
        result = Template.optional("maybe " + strings.place(inner), result);
      }
    }
    return result;
  }

  private static boolean isSure(Node node, Node start) {
    return branchesAround(node, start).isEmpty();
  }

  /** Whether the two stand in different branches of one {@code if} or {@code switch}. */
  private static boolean excludes(Node start, Node node) {
    return branchesAround(node, start).stream()
        .map(JavaNames::parent)
        .anyMatch(owner -> owner != null && start.isDescendantOf(owner));
  }

  private static List<Node> branchesAround(Node node, Node start) {
    List<Node> branches = new ArrayList<>();
    for (Node inner = node;
        inner != null && !start.isDescendantOf(inner);
        inner = JavaNames.parent(inner)) {
      Node owner = JavaNames.parent(inner);
      if (inner instanceof SwitchEntry
          || owner instanceof IfStmt
          || owner instanceof NodeWithBody
          || owner instanceof LambdaExpr) {
        branches.add(inner);
      }
    }
    return branches;
  }

  /** JavaParser's own {@code equals} compares the text of two nodes. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Node one, Node other) {
    return one == other;
  }
}
