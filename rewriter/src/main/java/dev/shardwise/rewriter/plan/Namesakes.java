package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.scope.Block;
import dev.shardwise.rewriter.scope.Input;
import dev.shardwise.rewriter.scope.Names;
import dev.shardwise.rewriter.scope.Relation;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import java.util.List;

/** Tables of one SELECT that answer to one name. A table with an alias still answers to its own. */
record Namesakes(Context context, Block block) {
  /** For a table without an alias, the other tables that have the same name. */
  List<Input> of(Input input) {
    return input.source().alias() == null ? rivals(input) : List.of();
  }

  /** The other tables whose own name is this one's qualifier. */
  List<Input> rivals(Input input) {
    String qualifier = input.qualifier();
    return block.inputs().stream()
        .filter(other -> qualifier != null && qualifier.equals(other.tableName()))
        .filter(other -> !other.equals(input))
        .toList();
  }

  /** A table's own name outranks another's alias, so the name could no longer reach this one. */
  void requireNone(Input input) throws Refusal {
    if (!of(input).isEmpty()) {
      throw new Refusal(input.relation().label() + " is read twice, and needs an alias each time");
    }
  }

  /** Whether a name that is meant for a later table may be taken for this one. */
  boolean capturesQualifier(Input input) {
    return block.inputs().stream().anyMatch(later -> captures(input, later));
  }

  private boolean captures(Input earlier, Input later) {
    String word = earlier.tableName();
    return word != null && earlier.captures(later) && block.names().isQualifier(word);
  }

  /** Some names and labels mean what they do only while the tables stand as they are written. */
  void requireSameMeaningApart(Input input) throws Refusal {
    for (Input other : context.server.newAnalyzer() ? block.inputs() : List.<Input>of()) {
      if (captures(input, other) || captures(other, input)) {
        String word = (captures(input, other) ? input : other).tableName();
        throw new Refusal(
            "two of its tables answer to the name " + word + ", and the server takes the first");
      }
    }
    if (context.server.newAnalyzer() && starShowsDatabase(input)) {
      throw new Refusal(
          input.relation().label() + " has the name of a column, and beside a star needs an alias");
    }
    List<Input> same = readsOfOneTable(input);
    boolean many = block.inputs().size() > 2;
    boolean differs =
        same.size() > 1
            && same.stream()
                .filter(table -> table.source().alias() == null)
                .anyMatch(
                    table ->
                        isInLabel(table, many || !table.equals(same.get(0)))
                            || namesMergedKey(table, same));
    if (differs || hasNameOfBoth(input)) {
      throw new Refusal(
          input.relation().label()
              + " is read twice, and needs an alias each time, and on its columns");
    }
  }

  /** Whether a bare name means this table's column even where another table has one too. */
  boolean winsTies(Input input) {
    int tables = block.inputs().size();
    return tables == 1
        || (tables == 2
            && input.equals(block.inputs().get(0))
            && context.server.prefersLeftTable());
  }

  /** Where {@code score.id} could be part of another table's column, a star adds the database. */
  private boolean starShowsDatabase(Input input) {
    String name = input.source().alias() == null && !isCte(input) ? input.tableName() : null;

    return name != null
        && !winsTies(input)
        && block.names().stars().stream().anyMatch(star -> Subselect.covers(star, input))
        && block.names().owners(name).stream().anyMatch(owner -> !owner.equals(input));
  }

  /** Whether a bare name is accepted, or means what it does, only because they are one table. */
  boolean hasNameOfBoth(Input input) {
    List<Input> same = readsOfOneTable(input);
    if (same.size() < 2 || (block.inputs().size() == 2 && same.get(1).source().alias() != null)) {
      return false;
    }
    Names names = block.names();
    return names.references().stream()
        .filter(name -> name.simple() && input.column(name.last()) != null)
        .filter(name -> !names.isAlias(name.last()) && !names.isLambdaParameter(name.last()))
        .anyMatch(name -> isInPrewhere(name) || !isMerged(seenBy(name, same), name.last()));
  }

  /** PREWHERE does not see the column that USING merges. */
  private boolean isInPrewhere(Expr.Name name) {
    Expr prewhere = block.clauses().prewhere();
    return prewhere != null && prewhere.span().contains(name.span());
  }

  /** A name in ON or USING does not see the tables after it. */
  private List<Input> seenBy(Expr.Name name, List<Input> tables) {
    int at = name.span().from();
    return at < block.inputs().get(0).source().span().from()
        ? tables
        : tables.stream().filter(table -> table.source().span().from() < at).toList();
  }

  private List<Input> readsOfOneTable(Input input) {
    return block.inputs().stream()
        .filter(other -> other.tableName() != null && other.tableName().equals(input.tableName()))
        .filter(other -> isCte(other) == isCte(input))
        .toList();
  }

  private static boolean isCte(Input input) {
    return input.relation() instanceof Relation.Derived;
  }

  /** Whether each of these tables but the first is joined by USING this column. */
  private boolean isMerged(List<Input> tables, String column) {
    return tables.stream()
        .skip(1)
        .map(table -> block.select().joins().get(block.inputs().indexOf(table) - 1))
        .allMatch(
            join ->
                join.using().stream()
                    .anyMatch(key -> key instanceof Expr.Name name && name.last().equals(column)));
  }

  /** Whether a label has the table's database in it, or its name before a column of USING. */
  private boolean isInLabel(Input table, boolean starIsQualified) {
    return (starIsQualified
            && block.names().stars().stream().anyMatch(star -> Subselect.covers(star, table)))
        || block.select().items().stream()
            .filter(item -> !(item instanceof Expr.Aliased))
            .anyMatch(item -> item.has(expr -> isQualifiedKey(expr, table)));
  }

  /**
   * In {@code t RIGHT JOIN t b USING (id)}, the new analyzer takes {@code t.id} for the merged
   * column, which an unmatched row does not leave empty.
   */
  private boolean namesMergedKey(Input table, List<Input> same) {
    return context.server.newAnalyzer()
        && isOptional(table, same)
        && block.names().references().stream()
            .anyMatch(name -> isQualifiedKey(name, table) && isMerged(same, name.last()));
  }

  private boolean isOptional(Input table, List<Input> same) {
    int position = block.inputs().indexOf(table);
    for (Input right : same.subList(1, same.size())) {
      int joined = block.inputs().indexOf(right);
      Join.Kind kind = block.select().joins().get(joined - 1).kind();
      Join.Kind padsIt = position < joined ? Join.Kind.RIGHT : Join.Kind.LEFT;
      if (position <= joined && (kind == padsIt || kind == Join.Kind.FULL)) {
        return true;
      }
    }
    return false;
  }

  private boolean isQualifiedKey(Expr expr, Input table) {
    return expr instanceof Expr.Name name
        && !name.simple()
        && table.qualifierLength(name.parts()) > 0
        && block.names().isMergedByUsing(name.last());
  }
}
