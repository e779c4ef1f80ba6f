package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.unparse.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Gives the unparser the user's text for tables, literals and opaque queries. */
record Leaves(Emitter emitter) implements UserText {
  @Override
  public Sql table(Rel.Source source) {
    TableRef ref = source.subject();
    List<Change> changes = new ArrayList<>(0);
    new RelationWriter(emitter, source).write(Set.of(), changes, changes);
    // A read has no need of the key, which the server could take for one of our aliases.
    Span key =
        ref.input() == null
            ? null
            : Objects.requireNonNull(ref.input()).shardingKeyArgument(ref.text().tokens());
    return Emitter.copy(
        ref.text(),
        ref.written().span(),
        key == null ? changes : Lists.plus(changes, Change.replace(key, new Sql())));
  }

  @Override
  public Sql query(Subplan opaque) {
    return emitter.copy(opaque);
  }

  @Override
  public Sql literal(Expression.Literal literal) {
    return Emitter.copy(
        literal.text(), literal.span(), emitter.changesTo(literal.text(), literal.span()));
  }

  @Override
  public Sql settings(List<Finding> findings) {
    List<Sql> all =
        findings.stream()
            .flatMap(finding -> emitter.settings.assignments(finding.settings()).stream())
            .distinct()
            .toList();
    return Sql.of(all.isEmpty() ? "" : " SETTINGS ").joined(", ", all);
  }

  @Override
  public Sql inView(Supplier<Sql> writing) {
    return emitter.sendingAsText(writing);
  }

  @Override
  public boolean isInView() {
    return emitter.isInView();
  }

  @Override
  public boolean isAliasOfWith(String name) {
    return emitter.aliasesOfWith().contains(name);
  }
}
