package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/**
 * Aliases such as {@code id + 1 AS id}. The old analyzer expands them on the initiator, and the
 * shards expand whatever still has the name a second time.
 */
final class SelfAliases {
  private final Set<String> defined = new HashSet<>();
  private final Set<String> exposed = new HashSet<>();
  private final Deque<String> enclosing = new ArrayDeque<>();

  private SelfAliases() {}

  /** Whether one is given a second alias, or is aggregated: each leaves the bare name behind. */
  static boolean areExpandedTwice(Select select) {
    SelfAliases aliases = new SelfAliases();
    select.forEachExpr((place, root) -> aliases.visit(root, false));
    return aliases.defined.stream().anyMatch(aliases.exposed::contains);
  }

  private void visit(Expr expr, boolean aggregated) {
    if (expr instanceof Expr.Aliased aliased) {
      if (aliased.value() instanceof Expr.Name name) {
        if (name.simple() && !name.last().equals(aliased.alias())) {
          exposed.add(name.last());
        }
      } else {
        enclosing.push(aliased.alias());
        visit(aliased.value(), aggregated);
        enclosing.pop();
      }
    } else if (expr instanceof Expr.Name name && name.simple()) {
      if (enclosing.contains(name.last())) {
        defined.add(name.last());
      } else if (aggregated) {
        exposed.add(name.last());
      }
    } else {
      boolean inside = aggregated || ShardFaults.isAggregate(expr);
      expr.children().forEach(child -> visit(child, inside));
    }
  }
}
