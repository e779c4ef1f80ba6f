package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.ColumnRef;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.syntax.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What depends on the order of the tables. In a single join, a name that both tables have means the
 * left one's column, and that column is labelled {@code id} where the right one's is {@code o.id}.
 */
record SwappedLabels(Context context, Block block) {
  /** The aliases that keep every label; refuses where a name or label would change all the same. */
  List<Change> changes() throws Refusal {
    Names names = block.names();
    if (!names.stars().isEmpty() || context.labelsCountSubqueries) {
      throw new Refusal("a star or a numbered label follows the order of the tables");
    }
    Set<String> unqualified = new HashSet<>();
    for (Expr.Name name : names.references()) {
      boolean virtual = name.last().startsWith("_") && names.owners(name.last()).isEmpty();
      String first = name.parts().get(0);
      boolean tied =
          names.owners(first).size() > 1 && (name.simple() || names.column(name) == null);
      if (virtual || (tied && !names.isMergedByUsing(first))) {
        throw new Refusal("an unqualified name would mean another table's column");
      }
      if (!context.server.newAnalyzer() && isShadowedColumn(name.last())) {
        throw new Refusal("the old analyzer may take a column of the first table for an alias");
      }
      unqualified.add(first);
    }
    if (names.withAliasWords().stream().anyMatch(word -> names.owners(word).size() > 1)) {
      throw new Refusal("an alias of WITH may name a column of either table");
    }
    List<Change> changes = new ArrayList<>();
    for (Expr item : block.select().items()) {
      if (!(item instanceof Expr.Aliased) && item.has(this::hasSidedLabel)) {
        changes.add(alias(item, unqualified));
      }
    }
    return changes;
  }

  private boolean isShadowedColumn(String name) {
    return block.names().isAlias(name) && !block.names().owners(name).isEmpty();
  }

  private boolean hasSidedLabel(Expr expr) {
    if (!(expr instanceof Expr.Name name) || block.inputs().size() > 2) {
      return false;
    }
    // The old analyzer writes an alias out in full in a label.
    boolean hidesOne =
        name.simple() && block.names().isAlias(name.last()) && !context.server.newAnalyzer();
    return hidesOne
        || (!name.simple()
            && name.parts().stream()
                .skip(1)
                .anyMatch(part -> block.names().owners(part).size() > 1));
  }

  private Change alias(Expr item, Set<String> taken) throws Refusal {
    ColumnRef column =
        item instanceof Expr.Name name && name.parts().size() == 2
            ? block.names().directColumn(name)
            : null;
    if (column == null
        || !context.server.newAnalyzer()
        || !context.server.prefersLeftTable()
        || !block.select().joins().get(0).using().isEmpty()) {
      throw new Refusal("a label would change");
    }
    Input table = column.input();
    String name = column.column().name();
    String label =
        table.equals(block.inputs().get(0)) ? name : ((Expr.Name) item).parts().get(0) + "." + name;
    if (!taken.add(label) || block.names().isAlias(name) || block.names().isAlias(label)) {
      throw new Refusal("the alias that would keep a label is in use");
    }
    return Change.after(item.span(), Layer.WORD, Sql.of(" AS ").name(label));
  }
}
