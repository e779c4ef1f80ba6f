package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Membership;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Keeps every name meaning what it did, when a table is replaced, wrapped or sent elsewhere. */
final class Naming {
  private Naming() {}

  /** Puts another table in its place, under the name that the SELECT knows it by. */
  static List<Change> replaceTable(Block block, Input input, TableName other) throws Refusal {
    requireNoNamesake(block, input);
    requireSameMeaningApart(block, input);
    String name = input.tableName();
    boolean needsAlias =
        input.source().alias() == null
            && name != null
            && (block.inputs().size() > 1 || block.names().isQualifier(name));
    List<Change> changes =
        needsAlias || input.source().alias() != null
            ? keepOnlyQualifier(block, input)
            : new ArrayList<>();
    Sql sql = Sql.of(other.sql());
    changes.add(
        Change.replace(
            input.source().target().span(),
            needsAlias && name != null ? sql.add(" AS ").name(name) : sql));
    return changes;
  }

  /** For a table without an alias, the other tables of its SELECT that have the same name. */
  static List<Input> namesakes(Block block, Input input) {
    String name = input.source().alias() == null ? input.tableName() : null;
    return name == null
        ? List.of()
        : block.inputs().stream()
            .filter(other -> !other.equals(input) && name.equals(other.tableName()))
            .toList();
  }

  /** A table's own name outranks another's alias, so the name could no longer reach this one. */
  static void requireNoNamesake(Block block, Input input) throws Refusal {
    if (!namesakes(block, input).isEmpty()) {
      throw new Refusal(input.relation().label() + " is read twice, and needs an alias each time");
    }
  }

  /** Some names and labels hold only while two sides of a join are one and the same table. */
  static void requireSameMeaningApart(Block block, Input input) throws Refusal {
    List<Input> same = readsOfOneTable(block, input);
    boolean many = block.inputs().size() > 2;
    boolean labelled =
        same.size() > 1
            && same.stream()
                .filter(table -> table.source().alias() == null)
                .anyMatch(table -> isInLabel(block, table, many || !table.equals(same.get(0))));
    if (labelled || hasNameOfBoth(block, input)) {
      throw new Refusal(
          input.relation().label()
              + " is read twice, and needs an alias each time, and on its columns");
    }
  }

  /** Whether a bare name is accepted, or means what it does, only because they are one table. */
  static boolean hasNameOfBoth(Block block, Input input) {
    List<Input> same = readsOfOneTable(block, input);
    if (same.size() < 2 || (block.inputs().size() == 2 && same.get(1).source().alias() != null)) {
      return false;
    }
    Names names = block.names();
    return names.references().stream()
        .filter(name -> name.simple() && input.column(name.last()) != null)
        .filter(name -> !names.isAlias(name.last()) && !names.isLambdaParameter(name.last()))
        .anyMatch(name -> !isMerged(block, seenBy(name, block, same), name.last()));
  }

  /** A name in ON or USING does not see the tables after it. */
  private static List<Input> seenBy(Expr.Name name, Block block, List<Input> tables) {
    int at = name.span().from();
    return at < block.inputs().get(0).source().span().from()
        ? tables
        : tables.stream().filter(table -> table.source().span().from() < at).toList();
  }

  private static List<Input> readsOfOneTable(Block block, Input input) {
    return block.inputs().stream()
        .filter(other -> other.tableName() != null && other.tableName().equals(input.tableName()))
        .filter(other -> isCte(other) == isCte(input))
        .toList();
  }

  private static boolean isCte(Input input) {
    return input.relation() instanceof Relation.Derived;
  }

  /** Whether each of these tables but the first is joined by USING this column. */
  private static boolean isMerged(Block block, List<Input> tables, String column) {
    return tables.stream()
        .skip(1)
        .map(table -> block.select().joins().get(block.inputs().indexOf(table) - 1))
        .allMatch(
            join ->
                join.using().stream()
                    .anyMatch(key -> key instanceof Expr.Name name && name.last().equals(column)));
  }

  /** Whether a label has the table's database in it, or its name before a column of USING. */
  private static boolean isInLabel(Block block, Input table, boolean starIsQualified) {
    Names names = block.names();
    Predicate<Expr> qualifiedKey =
        expr ->
            expr instanceof Expr.Name name
                && !name.simple()
                && table.qualifierLength(name.parts()) > 0
                && names.isMergedByUsing(name.last());
    return (starIsQualified
            && names.stars().stream().anyMatch(star -> Subselect.covers(star, table)))
        || block.select().items().stream()
            .anyMatch(item -> !(item instanceof Expr.Aliased) && item.has(qualifiedKey));
  }

  /** What must change when the table can be reached only by its {@link Input#qualifier}. */
  static List<Change> keepOnlyQualifier(Block block, Input input) throws Refusal {
    List<Change> changes = new ArrayList<>();
    String qualifier = input.qualifier();
    if (qualifier == null) {
      return changes;
    }
    for (Expr.Name name : block.names().references()) {
      requalify(
          block,
          input,
          qualifier,
          name.parts().subList(0, name.parts().size() - 1),
          name.span(),
          changes);
    }
    for (Expr.Star star : block.names().stars()) {
      requalify(block, input, qualifier, star.qualifier(), star.span(), changes);
    }
    if (input.source().alias() == null) {
      avoidCapture(block, input, qualifier, changes);
    }
    return changes;
  }

  private static void requalify(
      Block block,
      Input input,
      String qualifier,
      List<String> written,
      Span span,
      List<Change> changes)
      throws Refusal {
    int length = input.qualifierLength(written);
    if (length == 0 || (length == 1 && written.get(0).equals(qualifier))) {
      return;
    }
    boolean aliased = input.source().alias() != null;
    String word = written.get(length - 1);
    List<Input> others =
        block.inputs().stream()
            .filter(other -> !other.equals(input) && other.qualifierLength(written) == length)
            .toList();
    if (aliased && others.stream().anyMatch(other -> word.equals(other.qualifier()))) {
      return;
    }
    if (others.stream().anyMatch(other -> aliased || other.source().alias() == null)) {
      throw new Refusal("two of its tables answer to the name " + word);
    }
    if (aliased
        && block.select().items().stream()
            .anyMatch(item -> !(item instanceof Expr.Aliased) && item.span().contains(span))) {
      throw new Refusal(
          "a column's label names "
              + input.relation().label()
              + " by its table and not by its alias");
    }
    changes.add(
        Change.replace(
            new Span(span.from(), span.from() + 2 * length - 1), new Sql().name(qualifier)));
  }

  /** Once {@code t} is an alias, the new analyzer takes another {@code t} in FROM or IN for it. */
  private static void avoidCapture(Block block, Input input, String alias, List<Change> changes)
      throws Refusal {
    for (Input other : block.inputs()) {
      if (!other.equals(input) && alias.equals(other.qualifier())) {
        throw new Refusal("two of its tables answer to the name " + alias);
      }
      if (!other.equals(input) && isBare(other.source().target(), alias)) {
        changes.add(withDatabase(other.source().target(), other.relation()));
      }
    }
    for (Membership in : block.memberships()) {
      if (isBare(in.operand(), alias)) {
        changes.add(withDatabase(in.operand(), in.right()));
      }
    }
  }

  private static boolean isBare(Expr target, String table) {
    return target instanceof Expr.Name name && name.simple() && name.last().equals(table);
  }

  private static Change withDatabase(Expr target, Relation relation) throws Refusal {
    Table table = relation.table();
    if (table == null) {
      throw new Refusal(relation.label() + " is read twice, once without an alias");
    }
    return withDatabase(target, table);
  }

  /** Names the table's database, unless the text does or it is no table. */
  static List<Change> withDatabase(Input input) {
    Table table = input.relation().table();
    return table != null && input.source().target() instanceof Expr.Name name && name.simple()
        ? List.of(withDatabase(name, table))
        : List.of();
  }

  /** If the table is replaced as well, the replacement swallows this change. */
  private static Change withDatabase(Expr target, Table table) {
    return Change.before(
        target.span(), Layer.QUALIFIER, new Sql().name(table.name().database()).add("."));
  }
}
