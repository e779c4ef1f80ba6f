package dev.shardwise.lint.source;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.ImportDeclaration;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.ClassOrInterfaceDeclaration;
import com.github.javaparser.ast.body.FieldDeclaration;
import com.github.javaparser.ast.body.TypeDeclaration;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.NameExpr;
import com.github.javaparser.ast.expr.VariableDeclarationExpr;
import com.github.javaparser.ast.nodeTypes.NodeWithParameters;
import com.github.javaparser.ast.stmt.ExpressionStmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name in a Java file stands for, without a class path. */
final class JavaNames {
  private final CompilationUnit unit;
  private final IdentityHashMap<Node, Map<String, VariableDeclarator>> scopes =
      new IdentityHashMap<>();

  JavaNames(CompilationUnit unit) {
    this.unit = unit;
  }

  /** The local variable or field of this file that the name stands for, or a parameter's owner. */
  Optional<Node> declaration(NameExpr use) {
    String name = use.getNameAsString();
    for (Node scope = parent(use); scope != null; scope = parent(scope)) {
      if (scope instanceof NodeWithParameters<?> callable
          && callable.getParameterByName(name).isPresent()) {
        return Optional.of(scope);
      }
      VariableDeclarator variable = scopes.computeIfAbsent(scope, JavaNames::declaredIn).get(name);
      if (variable != null
          && (isField(variable)
              || variable.getBegin().orElseThrow().isBefore(use.getBegin().orElseThrow()))) {
        return Optional.of(variable);
      }
    }
    return Optional.empty();
  }

  static boolean isField(VariableDeclarator variable) {
    return parent(variable) instanceof FieldDeclaration;
  }

  /** The full name of a field of a class that has one. */
  static Optional<String> fullName(VariableDeclarator variable) {
    return parent(variable) instanceof FieldDeclaration field
            && parent(field) instanceof TypeDeclaration<?> type
        ? type.getFullyQualifiedName().map(name -> name + "." + variable.getNameAsString())
        : Optional.empty();
  }

  /** The full names that a name such as {@code SQL} or {@code Tables.SCORE} may have. */
  List<String> candidates(Node use, String dotted) {
    List<String> names = new ArrayList<>();
    for (Node scope = parent(use); scope != null; scope = parent(scope)) {
      if (scope instanceof TypeDeclaration<?> type) {
        type.getFullyQualifiedName().ifPresent(name -> names.add(name + "." + dotted));
      }
      if (scope instanceof ClassOrInterfaceDeclaration type) {
        Stream.concat(type.getExtendedTypes().stream(), type.getImplementedTypes().stream())
            .forEach(parent -> names.addAll(imported(parent.getNameWithScope() + "." + dotted)));
      }
    }
    names.addAll(imported(dotted));
    return names;
  }

  private List<String> imported(String dotted) {
    String first = dotted.split("\\.", 2)[0];
    List<String> names = new ArrayList<>();
    List<String> onDemand = new ArrayList<>();
    for (ImportDeclaration declaration : unit.getImports()) {
      if (declaration.isAsterisk()) {
        onDemand.add(declaration.getNameAsString() + "." + dotted);
      } else if (declaration.getName().getIdentifier().equals(first)) {
        names.add(declaration.getNameAsString() + dotted.substring(first.length()));
      }
    }
    unit.getPackageDeclaration().ifPresent(own -> names.add(own.getNameAsString() + "." + dotted));
    names.addAll(onDemand);
    names.add(dotted);
    return names;
  }

  private static Map<String, VariableDeclarator> declaredIn(Node scope) {
    Map<String, VariableDeclarator> variables = new HashMap<>();
    for (Node child : scope.getChildNodes()) {
      Node declaration = child instanceof ExpressionStmt line ? line.getExpression() : child;
      if (declaration instanceof FieldDeclaration
          || declaration instanceof VariableDeclarationExpr) {
        for (Node part : declaration.getChildNodes()) {
          if (part instanceof VariableDeclarator variable) {
            variables.put(variable.getNameAsString(), variable);
          }
        }
      }
    }
    return variables;
  }

  static @Nullable Node parent(Node node) {
    return node.getParentNode().orElse(null);
  }
}
