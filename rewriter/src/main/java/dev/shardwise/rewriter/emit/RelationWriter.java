package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.unparse.SqlWords;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes what stands in FROM, or on the right of an IN, without its alias. */
record RelationWriter(Emitter emitter, Rel.Source source) {
  /**
   * Returns whether it no longer goes by its name.
   *
   * @param hidden the bare names that an alias would be taken for
   * @param inside gets the changes inside a subquery
   * @param own gets the others
   */
  boolean write(Set<String> hidden, List<Change> inside, List<Change> own) {
    TableRef ref = source.subject();
    Expr written = ref.written();
    Sql other = replacement();
    if (other != null) {
      own.add(Change.replace(written.span(), other));
    } else if (ref.relation() instanceof Relation.Subquery
        && source instanceof Rel.Derived derived) {
      emitter.write(derived.subplan(), inside);
    } else if (written instanceof Expr.Call) {
      inside.addAll(emitter.changesTo(ref.text(), written.span()));
      own.addAll(emitter.needsDatabases(ref.text()) ? withDatabase(ref) : List.of());
    } else if (written instanceof Expr.Name name
        && (emitter.needsDatabases(ref.text()) || hidden.contains(name.last()))) {
      own.addAll(withDatabase(ref));
    }
    return other != null;
  }

  private @Nullable Sql replacement() {
    if (!(source instanceof Rel.Derived derived)) {
      Table other = ((Rel.Scan) source).substitute();
      return other == null
          ? null
          : ((Rel.Scan) source).isShuffled()
              ? SqlWords.onEveryShard((Rel.Scan) source)
              : Sql.of(other.name().sql());
    }
    if (derived.isView()) {
      return derived.isClosedView() ? null : new ViewWriter(emitter, derived).write();
    }
    if (!(derived.relation() instanceof Relation.Cte cte)) {
      return null;
    }
    String copy = emitter.definitions.copyName(cte.definition(), derived.subplan());
    return emitter.isInView()
        ? new Sql().bracketed(emitter.copy(derived.subplan()))
        : copy == null ? null : new Sql().name(copy);
  }

  /** Names the table's database, unless the text does or it is no table. */
  static List<Change> withDatabase(TableRef ref) {
    boolean bareView =
        ref.relation() instanceof Relation.View
            && !ref.text().tokens().is(ref.written().span().from() + 1, ".");
    return ref.isBareTable() || bareView
        ? List.of(
            Change.before(
                ref.written().span(),
                Layer.QUALIFIER,
                new Sql()
                    .name(Objects.requireNonNull(ref.relation().table()).name().database())
                    .add(".")))
        : List.of();
  }
}
