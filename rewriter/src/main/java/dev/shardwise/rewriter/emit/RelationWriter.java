package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.Reach;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.relation.Node;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes what stands in FROM, or on the right of an IN, without its alias. */
record RelationWriter(Emitter emitter, Text text, Expr written, Relation relation, Node rows) {
  /**
   * Returns whether it no longer goes by its name.
   *
   * @param hidden the bare names that an alias would be taken for
   * @param inside gets the changes inside a subquery
   * @param own gets the others
   */
  boolean write(Set<String> hidden, List<Change> inside, List<Change> own) {
    Sql other = replacement();
    if (other != null) {
      own.add(Change.replace(written.span(), other));
      return true;
    }
    if (rows instanceof Node.ViewScan view) {
      emitter.claim(view.problems(), List.of());
    }
    if (relation instanceof Relation.Subquery && rows instanceof QueryPlan plan) {
      emitter.write(plan, inside);
    } else if (written instanceof Expr.Call) {
      inside.addAll(ViewWriter.parameters(emitter, text, written.span()));
    } else if (written instanceof Expr.Name name
        && (emitter.needsDatabases(text) || hidden.contains(name.last()))) {
      own.addAll(withDatabase(written, relation));
    }
    return false;
  }

  boolean isSubquery() {
    return written instanceof Expr.Subquery
        || (rows instanceof Node.ViewScan view && view.opened() && !view.hidesTables());
  }

  private @Nullable Sql replacement() {
    if (rows instanceof Node.Scan scan && scan.local() != null) {
      return Sql.of(scan.local().name().sql());
    }
    if (rows instanceof Node.ViewScan view && view.opened()) {
      return new ViewWriter(emitter, text, written, view).write();
    }
    if (relation instanceof Relation.Cte cte
        && rows instanceof QueryPlan plan
        && emitter.isInView()) {
      List<Change> inside = new ArrayList<>();
      emitter.write(plan, inside);
      return Emitter.bracketed(
          Emitter.copy(cte.definition().text(), plan.query().written().span(), inside));
    }
    String copy =
        relation instanceof Relation.Cte cte
            ? emitter.definitions.copyName(cte.definition(), rows)
            : null;
    return copy == null ? null : new Sql().name(copy);
  }

  /** Names the table's database, unless the text does or it is no table. */
  static List<Change> withDatabase(Expr written, Relation relation) {
    Table table = relation.table();
    return table != null && Reach.isBareTable(written, relation)
        ? List.of(
            Change.before(
                written.span(), Layer.QUALIFIER, new Sql().name(table.name().database()).add(".")))
        : List.of();
  }
}
