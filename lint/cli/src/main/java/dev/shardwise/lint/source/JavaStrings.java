package dev.shardwise.lint.source;

import com.github.javaparser.Range;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.AnnotationExpr;
import com.github.javaparser.ast.expr.ArrayInitializerExpr;
import com.github.javaparser.ast.expr.BinaryExpr;
import com.github.javaparser.ast.expr.CharLiteralExpr;
import com.github.javaparser.ast.expr.ConditionalExpr;
import com.github.javaparser.ast.expr.EnclosedExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.IntegerLiteralExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.NameExpr;
import com.github.javaparser.ast.expr.ObjectCreationExpr;
import com.github.javaparser.ast.expr.StringLiteralExpr;
import com.github.javaparser.ast.expr.TextBlockLiteralExpr;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the Java expressions that make strings into templates. */
final class JavaStrings {
  private static final Set<String> SAME_SQL =
      Set.of("toString", "stripIndent", "strip", "trim", "intern", "formatted");
  private static final Set<String> BUILDERS = Set.of("StringBuilder", "StringBuffer");
  private static final Pattern CONSTANT = Pattern.compile("(?:\\w+\\.)*[A-Z][A-Z\\d_]*+");

  private final SourceFile file;
  private final JavaNames names;
  private final IdentityHashMap<VariableDeclarator, String> constants = new IdentityHashMap<>();
  private final Set<Node> consumed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> foreignNames = new HashSet<>();

  JavaStrings(SourceFile file, JavaNames names) {
    this.file = file;
    this.names = names;
  }

  /** Makes later uses of the variable references, and returns the name that they refer to. */
  String declareConstant(VariableDeclarator variable) {
    String name = JavaNames.fullName(variable).orElseGet(() -> place(variable).toString());
    constants.put(variable, name);
    return name;
  }

  /** Whether the expression is part of a template already. */
  boolean isConsumed(Node node) {
    return consumed.contains(node);
  }

  void consume(Node node) {
    consumed.add(node);
  }

  /** The full names that constants of other files were looked for under. */
  Set<String> foreignNames() {
    return foreignNames;
  }

  static boolean isBuilder(Expression expression) {
    return expression instanceof ObjectCreationExpr creation
        ? BUILDERS.contains(creation.getType().getNameAsString())
        : isAppend(expression) && isBuilder(receiver((MethodCallExpr) expression));
  }

  static boolean isAppend(@Nullable Node node) {
    return node instanceof MethodCallExpr call
        && call.getNameAsString().equals("append")
        && call.getArguments().size() == 1
        && call.hasScope();
  }

  static Expression receiver(MethodCallExpr call) {
    return call.getScope().orElseThrow();
  }

  /** The operands of a chain of {@code +}, which can be too long for recursion. */
  static List<Expression> operands(Expression expression) {
    Deque<Expression> operands = new ArrayDeque<>();
    Expression left = expression;
    while (left instanceof BinaryExpr sum && sum.getOperator() == BinaryExpr.Operator.PLUS) {
      operands.addFirst(sum.getRight());
      left = sum.getLeft();
    }
    operands.addFirst(left);
    return List.copyOf(operands);
  }

  /** The template of any expression: unknown text, if nothing more can be said. */
  Template template(Expression expression) {
    Template template = tryTemplate(expression);
    return template == null ? Template.unknown(place(expression)) : template;
  }

  /** Null unless some of the expression's text is written in the source. */
  @Nullable Template tryTemplate(Expression expression) {
    Template template = evaluate(expression);
    if (template != null) {
      consumed.add(expression);
    }
    return template;
  }

  private @Nullable Template evaluate(Expression expression) {
    if (expression instanceof StringLiteralExpr || expression instanceof CharLiteralExpr) {
      return new Template.Text(JavaLiterals.quoted(place(expression)));
    }
    if (expression instanceof TextBlockLiteralExpr) {
      return new Template.Text(JavaLiterals.textBlock(place(expression)));
    }
    if (expression instanceof IntegerLiteralExpr number) {
      return Template.added(number.getValue(), place(number));
    }
    if (expression instanceof EnclosedExpr enclosed) {
      return tryTemplate(enclosed.getInner());
    }
    if (expression instanceof BinaryExpr sum && sum.getOperator() == BinaryExpr.Operator.PLUS) {
      List<Expression> operands = operands(sum);
      operands.stream().skip(1).forEach(operand -> consumed.add(JavaNames.parent(operand)));
      return joined(operands, Template.NOTHING);
    }
    if (expression instanceof ConditionalExpr choice) {
      return new Template.Choice(
          "if " + text(choice.getCondition()),
          List.of(template(choice.getThenExpr()), template(choice.getElseExpr())));
    }
    if (expression instanceof ArrayInitializerExpr lines && isInAnnotation(lines)) {
      return joined(lines.getValues(), Template.added(" ", place(lines)));
    }
    if (expression instanceof ObjectCreationExpr creation && isBuilder(creation)) {
      return joined(
          creation.getArguments().stream().filter(a -> !a.isIntegerLiteralExpr()).toList(),
          Template.NOTHING);
    }
    if (expression instanceof MethodCallExpr call && call.hasScope()) {
      return call(call);
    }
    return expression.isNameExpr() || expression.isFieldAccessExpr() ? reference(expression) : null;
  }

  /**
   * MyBatis joins the strings of {@code @Select({...})} with spaces. Others' are statements each.
   */
  private static boolean isInAnnotation(ArrayInitializerExpr lines) {
    return lines
        .findAncestor(annotation -> true, AnnotationExpr.class)
        .filter(a -> a.getName().getIdentifier().matches("Select|Insert|Update|Delete|SelectKey"))
        .isPresent();
  }

  private @Nullable Template call(MethodCallExpr call) {
    String method = call.getNameAsString();
    List<Expression> arguments = call.getArguments();
    if (SAME_SQL.contains(method)) {
      return tryTemplate(receiver(call));
    }
    if (isBuilder(call) || (method.equals("concat") && arguments.size() == 1)) {
      return joined(List.of(receiver(call), arguments.get(0)), Template.NOTHING);
    }
    if (method.equals("join")
        && text(receiver(call)).equals("String")
        && arguments.size() > 2
        && arguments.get(0) instanceof StringLiteralExpr separator) {
      return joined(
          arguments.subList(1, arguments.size()),
          Template.added(separator.asString(), place(call)));
    }
    return null;
  }

  private Template joined(List<Expression> parts, Template separator) {
    List<Template> templates = new ArrayList<>();
    for (Expression part : parts) {
      templates.add(templates.isEmpty() ? template(part) : Template.of(separator, template(part)));
    }
    return new Template.Sequence(templates);
  }

  private @Nullable Template reference(Expression use) {
    Optional<Node> declaration =
        use instanceof NameExpr name ? names.declaration(name) : Optional.empty();
    List<String> candidates;
    if (declaration.isPresent()) {
      String name = declaration.get() instanceof VariableDeclarator v ? constants.get(v) : null;
      candidates = name == null ? List.of() : List.of(name);
    } else {
      String dotted = text(use).replaceFirst("^this\\.", "");
      boolean mayBeConstant = CONSTANT.matcher(dotted).matches() || !dotted.equals(text(use));
      candidates = mayBeConstant ? names.candidates(use, dotted) : List.of();
      foreignNames.addAll(candidates);
    }
    return candidates.isEmpty()
        ? null
        : new Template.Reference(place(use), candidates, Map.of(), false);
  }

  String text(Node node) {
    Place place = place(node);
    return file.text().substring(place.start(), place.end());
  }

  Place place(Node node) {
    Range range = node.getRange().orElseThrow();
    return new Place(
        file,
        file.lineStart(range.begin.line) + range.begin.column - 1,
        Math.min(file.text().length(), file.lineStart(range.end.line) + range.end.column));
  }
}
