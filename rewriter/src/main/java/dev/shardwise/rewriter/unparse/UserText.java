package dev.shardwise.rewriter.unparse;

import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.function.Supplier;

/** The parts of a tree that stay the user's text. */
public interface UserText {
  /**
   * The name or call of a table or view, or the definition of a view that is opened. It has no
   * alias.
   */
  Sql table(Rel.Source source);

  /** An opaque query, without brackets. */
  Sql query(Subplan opaque);

  /** A literal or parameter. */
  Sql literal(Expression.Literal literal);

  /** The SETTINGS clause that these findings ask of a SELECT, or nothing. */
  Sql settings(List<Finding> findings);

  /** Writes what stands inside {@code cluster(name, view(...))}. */
  Sql inView(Supplier<Sql> writing);

  boolean isInView();

  /** Such an alias reaches into every subquery. */
  boolean isAliasOfWith(String name);
}
