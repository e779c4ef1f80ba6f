package dev.shardwise.lint.source;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.body.BodyDeclaration;
import com.github.javaparser.ast.stmt.BlockStmt;
import com.github.javaparser.ast.stmt.Statement;
import dev.shardwise.lint.text.Place;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the statement, field, method or class that a comment speaks of. */
final class JavaScopes {
  private final Function<Node, Place> places;
  private final NavigableMap<Integer, Node> byStart = new TreeMap<>();

  JavaScopes(CompilationUnit unit, Function<Node, Place> places) {
    this.places = places;
    unit.findAll(Node.class, JavaScopes::isScope)
        .forEach(node -> byStart.putIfAbsent(places.apply(node).start(), node));
  }

  /** The code on the comment's line; if there is none, the code that follows or holds it. */
  Optional<Place> of(Place comment) {
    int lineStart = comment.file().lineStart(comment.line());
    String before = comment.file().text().substring(lineStart, comment.start()).stripTrailing();
    if (!before.isEmpty()) {
      return firstFrom(lineStart)
          .filter(node -> places.apply(node).start() < comment.start())
          .or(() -> innermostAt(lineStart + before.length() - 1))
          .map(places);
    }
    Optional<Node> holder = innermostAt(comment.start());
    return firstFrom(comment.end())
        .filter(next -> holder.isEmpty() || next.isDescendantOf(holder.get()))
        .or(() -> holder)
        .map(places);
  }

  private Optional<Node> firstFrom(int offset) {
    return Optional.ofNullable(byStart.ceilingEntry(offset)).map(Map.Entry::getValue);
  }

  private Optional<Node> innermostAt(int offset) {
    Map.Entry<Integer, Node> last = byStart.floorEntry(offset);
    Node node = last == null ? null : last.getValue();
    while (node != null && !(isScope(node) && places.apply(node).end() > offset)) {
      node = JavaNames.parent(node);
    }
    return Optional.ofNullable(node);
  }

  private static boolean isScope(Node node) {
    return node instanceof BodyDeclaration
        || (node instanceof Statement && !(node instanceof BlockStmt));
  }
}
