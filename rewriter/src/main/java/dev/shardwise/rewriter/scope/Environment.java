package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT inherits from the text around it.
 *
 * @param with the nearest WITH clause; {@code parent} has the next
 * @param outer the SELECT in one of whose expressions this one stands
 */
record Environment(
    Tokens tokens,
    String database,
    @Nullable Clauses with,
    @Nullable Environment parent,
    @Nullable Names outer) {

  static Environment root(Tokens tokens, String database) {
    return new Environment(tokens, database, null, null, null);
  }

  Environment under(Clauses clauses) {
    boolean empty = clauses.ctes().isEmpty() && clauses.withAliases().isEmpty();
    return empty ? this : new Environment(tokens, database, clauses, this, outer);
  }

  Environment inside(Names names) {
    return new Environment(tokens, database, with, parent, names);
  }

  void forEachWithAlias(Consumer<Expr> visitor) {
    for (Environment at = this; at != null && at.with != null; at = at.parent) {
      at.with.withAliases().forEach(visitor);
    }
  }

  /** The value of the nearest {@code WITH value AS name}, or null. */
  @Nullable Expr withAlias(String name) {
    for (Environment at = this; at != null && at.with != null; at = at.parent) {
      for (Expr expr : at.with.withAliases()) {
        if (expr instanceof Expr.Aliased aliased && aliased.alias().equals(name)) {
          return aliased.value();
        }
      }
    }
    return null;
  }
}
