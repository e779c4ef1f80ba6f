package dev.shardwise.lint.source;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.expr.AssignExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.stmt.ReturnStmt;
import java.util.Set;

/** Tells from where a string goes whether the program may still add to it, or change it. */
final class JavaUses {
  private static final Set<String> EDITING_METHODS =
      Set.of(
          "append",
          "add",
          "insert",
          "concat",
          "join",
          "replace",
          "replaceAll",
          "replaceFirst",
          "substring");

  private JavaUses() {}

  static Known known(Expression string, JavaAccumulators accumulators) {
    return mayChange(string, accumulators) ? Known.TABLES : Known.EVERYTHING;
  }

  private static boolean mayChange(Expression string, JavaAccumulators accumulators) {
    Node user = JavaNames.parent(string);
    if (user instanceof MethodCallExpr call) {
      return EDITING_METHODS.contains(call.getNameAsString());
    }
    return JavaStrings.isBuilder(string)
        || user instanceof AssignExpr
        || user instanceof ReturnStmt
        || (user instanceof VariableDeclarator variable && accumulators.changes(variable));
  }
}
