package dev.shardwise.rewriter.unparse;

import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes SELECTs. The same node always gets the same text, so that the server knows a subquery
 * again.
 */
public final class Unparser {
  /** What the result columns of a SELECT are called. */
  private enum ResultNames {
    USERS,
    OURS,
    /** For a lone column that nothing names, so that equal subqueries get equal text. */
    NONE
  }

  private final UserText text;
  private final List<Finding> findings = new ArrayList<>();
  private Map<Object, String> ownNames = new HashMap<>();
  private String prefix = OwnNames.PREFIX;

  public Unparser(UserText text) {
    this.text = text;
  }

  /**
   * A SELECT that takes the place of the user's, with its labels. Its SETTINGS are left to the
   * caller.
   */
  public Sql select(Block block) {
    BoundSelect written = block.origin();
    findings.addAll(block.findings());
    return select(
        block,
        null,
        written == null || written.labelsAreRead() ? ResultNames.USERS : ResultNames.OURS);
  }

  /** Those of what it has written since the last call. */
  public List<Finding> takeFindings() {
    List<Finding> taken = List.copyOf(findings);
    findings.clear();
    return taken;
  }

  /** For a SELECT from that table alone, which may return these columns of ours too. */
  public ExpressionWriter over(TableRef table, List<ColumnId> computed) {
    Names names = new Names(null);
    names.only = table;
    computed.forEach(column -> names.columns.put(column, new Sql().name(nameOf(column))));
    return new ExpressionWriter(this, names);
  }

  /** For a text that has these columns, and no table. */
  public ExpressionWriter overBareNames(List<ColumnId> columns) {
    Names names = new Names(null);
    columns.forEach(column -> names.columns.put(column, new Sql().name(column.name())));
    return new ExpressionWriter(this, names);
  }

  /** For a SELECT of the user's, whose tables have these qualifiers. */
  public ExpressionWriter over(Map<TableRef, String> qualifiers) {
    Names names = new Names(null);
    names.tables.putAll(qualifiers);
    return new ExpressionWriter(this, names);
  }

  public String nameOf(ColumnId column) {
    return ownName(column, "c");
  }

  private String ownName(Object node, String kind) {
    return ownNames.computeIfAbsent(node, unused -> prefix + kind + (ownNames.size() + 1));
  }

  /**
   * The rows of an IN or scalar subquery. One that repeats a key of GROUP BY must get that key's
   * text, so its names are counted anew.
   */
  Sql rows(Expression.Subquery subquery, Names names) {
    if (names.subqueryKey == null || subquery.ref().isOnlyInWhere()) {
      return rows(subquery.rows(), names, false);
    }
    Map<Object, String> outerNames = ownNames;
    String outerPrefix = prefix;
    prefix = ownName(names.subqueryKey, "g") + "_";
    ownNames = new HashMap<>();
    Sql rows = rows(subquery.rows(), names, false);
    ownNames = outerNames;
    prefix = outerPrefix;
    return rows;
  }

  UserText text() {
    return text;
  }

  /** The rows of a subquery or table, in brackets unless they go by a name. */
  private Sql rows(Rel table, Names outer, boolean inFrom) {
    if (table instanceof Rel.Project wrapper) {
      return wrapper(wrapper, outer);
    }
    if (table instanceof Rel.Stage moved) {
      return rows(moved.input(), outer, inFrom);
    }
    if (!(table instanceof Rel.Derived derived) || derived.isView()) {
      Sql name = text.table((Rel.Source) table);
      // The server may print a view without its arguments, but prints what is inside view() as it
      // is.
      return table instanceof Rel.Derived view && view.isClosedView() && !view.subject().isNamed()
          ? Sql.of("view(SELECT * FROM ").add(name).add(")")
          : name;
    }
    Subplan subplan = derived.subplan();
    // The value of a scalar subquery with several columns is a tuple with their labels.
    ResultNames labels =
        subplan.outputs().size() == 1 && !inFrom
            ? ResultNames.NONE
            : subplan.first().role() == Role.SCALAR ? ResultNames.USERS : ResultNames.OURS;
    Sql query =
        subplan.isUnparsed()
            ? query(subplan.root(), new ArrayDeque<>(subplan.blocks()), outer, labels)
            : text.query(subplan);
    return Sql.of(derived.form() == Rel.Derived.Form.VIEW_FUNCTION ? "view(" : "(")
        .add(query)
        .add(")");
  }

  private Sql wrapper(Rel.Project wrapper, Names outer) {
    Supplier<Sql> select = () -> select(new Block(wrapper), outer, ResultNames.OURS);
    return Sql.of(SqlWords.opening(wrapper))
        .add(wrapper.choice().isColocated() ? text.inView(select) : select.get())
        .add(SqlWords.closing(wrapper));
  }

  private Sql query(Rel root, Deque<Block> blocks, Names outer, ResultNames labels) {
    if (!(root instanceof Rel.SetOp operation)) {
      Block block = blocks.pop();
      findings.addAll(block.findings());
      return select(block, outer, labels).add(text.settings(block.choice().findings()));
    }
    Sql sql = new Sql();
    for (int at = 0; at < operation.branches().size(); at++) {
      sql.add(at == 0 ? "" : " " + SqlWords.of(operation.steps().get(at - 1)) + " ")
          .bracketed(
              query(
                  operation.branches().get(at),
                  blocks,
                  outer,
                  at > 0 && labels == ResultNames.USERS ? ResultNames.OURS : labels));
    }
    return sql;
  }

  private Sql select(Block block, @Nullable Names outer, ResultNames wanted) {
    boolean labelled = wanted == ResultNames.USERS;
    Names names = new Names(outer);
    names.only = labelled ? null : onlyTable(block);
    for (Expression key : block.groupKeys()) {
      key.visit(
          part -> {
            if (part instanceof Expression.Subquery subquery) {
              names.subqueryKey = subquery.ref();
            }
          });
    }
    ExpressionWriter values = new ExpressionWriter(this, names);
    Sql from = from(block, names, values);
    for (Rel.Stage stage : block.stages()) {
      (stage instanceof Rel.Aggregate aggregate
              ? aggregate.calls()
              : stage instanceof Rel.Window window ? window.calls() : List.<Rel.Item>of())
          .forEach(call -> names.calls.put(call.column(), call.value()));
    }
    List<String> labels =
        labelled ? Lists.map(block.root().outputs(), ColumnId::name) : namesOf(block);
    List<Sql> items = new ArrayList<>();
    for (Rel.Item item : block.items()) {
      String label = labels.get(items.size());
      boolean hasIt =
          label.isEmpty()
              || wanted == ResultNames.NONE
              || (names.only != null
                  && item.value().bare() instanceof ColumnId column
                  && column.name().equals(label));
      items.add(
          hasIt
              ? values.shown(item.value(), label.isEmpty())
              : values.of(item.value()).add(" AS ").name(label));
    }
    return Sql.of(block.has(Rel.Distinct.class) ? "SELECT DISTINCT " : "SELECT ")
        .joined(", ", items.isEmpty() ? List.of(Sql.of("1")) : items)
        .add(from)
        .add(values.clauses(block));
  }

  /** The table, if the SELECT has no other and nothing can take its bare names; otherwise null. */
  private @Nullable TableRef onlyTable(Block block) {
    boolean plain =
        block.tables().size() == 1
            && Block.wrappers(block.tables().get(0)).isEmpty()
            && block.source(0) instanceof Rel.Scan
            && !block.has(Rel.ArrayJoin.class)
            && block.correlations().isEmpty()
            && !block.holdsCorrelation()
            && !block.computes(part -> part.is("lambda"))
            && block.source(0).outputs().stream()
                .noneMatch(column -> text.isAliasOfWith(column.name()));
    return plain ? block.source(0).ref() : null;
  }

  /** Those of its result columns, where nobody reads their labels. */
  private List<String> namesOf(Block block) {
    TableRef only = onlyTable(block);
    Set<String> taken = new HashSet<>();
    return Lists.map(
        block.items(),
        item ->
            only != null
                    && item.value().bare() instanceof ColumnId column
                    && only.equals(column.table())
                    && taken.add(column.name())
                ? column.name()
                : nameOf(item.column()));
  }

  private Sql from(Block block, Names names, ExpressionWriter values) {
    if (block.tables().isEmpty() && !block.has(Rel.ArrayJoin.class)) {
      return new Sql();
    }
    Sql from =
        Sql.of(" FROM ")
            .add(
                block.tables().isEmpty()
                    ? Sql.of("system.one")
                    : table(block.tables().get(0), names));
    int index = 0;
    for (Rel.Stage stage : block.stages()) {
      if (stage instanceof Rel.Join join) {
        from.add(join(block, index++, table(join.right(), names), values));
      } else if (stage instanceof Rel.ArrayJoin arrays) {
        from.add(arrays.keepsEmpty() ? " LEFT ARRAY JOIN " : " ARRAY JOIN ")
            .joined(
                ", ",
                Lists.map(
                    arrays.elements(),
                    element ->
                        values.of(element.value()).add(" AS ").name(nameOf(element.column()))));
        arrays
            .elements()
            .forEach(
                element ->
                    names.columns.put(element.column(), new Sql().name(nameOf(element.column()))));
      }
    }
    for (Rel table : block.tables()) {
      if (table instanceof Rel.Filter prewhere) {
        from.add(prewhere.input() instanceof Rel.Project ? " WHERE " : " PREWHERE ")
            .add(values.of(prewhere.expressions().get(0)));
      }
    }
    return from;
  }

  private Sql join(Block block, int index, Sql right, ExpressionWriter values) {
    Rel.Join join = block.joins().get(index);
    // Inside view(), the shards take a comma for a cross product.
    boolean cross = join.type().isCross() && !text.isInView();
    if (cross) {
      // After ARRAY JOIN, a comma would bring one more array.
      return Sql.of(block.has(Rel.ArrayJoin.class) ? " CROSS JOIN " : ", ").add(right);
    }
    List<Sql> on =
        Lists.map(
            join.type().isCross() ? block.joinKeys().conditionsForOn(index) : join.expressions(),
            values::conjunct);
    if (join.choice().has(Option.CONSTANT_KEY)) {
      on.add(SqlWords.constantKey(aliasOf(block.source(0)), aliasOf(block.source(index + 1))));
    }
    return Sql.of(join.choice().global() ? " GLOBAL " : " ")
        .add(SqlWords.of(join.type(), true) + " ")
        .add(right)
        .conditions("ON", on.isEmpty() ? List.of(Sql.of("1 = 1")) : on);
  }

  /** Writes the table with its alias, and notes what its columns are called. */
  private Sql table(Rel table, Names names) {
    Rel.Source source = Rel.sourceOf(table);
    String alias = names.only != null ? names.only.qualifier() : aliasOf(source);
    List<Rel.Project> wrappers = Block.wrappers(table);
    Sql sql = rows(table, names, true);
    if (alias != null && !wrappers.isEmpty()) {
      export(
          new Block(wrappers.get(0)),
          wrappers.get(0).outputs(),
          wrappers.get(0).outputs()::indexOf,
          alias,
          names);
    } else if (alias != null
        && source instanceof Rel.Derived derived
        && !derived.isView()
        && derived.subplan().isUnparsed()) {
      export(derived.subplan().first(), derived.outputs(), derived::positionOf, alias, names);
    } else if (alias != null && names.only == null) {
      names.requireNew(source.outputs());
      names.tables.put(source.subject(), alias);
    }
    return (alias == null ? sql : sql.add(" AS ").name(alias))
        .add(
            wrappers.isEmpty() && source instanceof Rel.Scan scan && scan.isFinal()
                ? " FINAL"
                : "");
  }

  private void export(
      Block inner,
      List<ColumnId> columns,
      Function<ColumnId, Integer> position,
      String alias,
      Names names) {
    List<String> labels = namesOf(inner);
    names.requireNew(columns);
    columns.forEach(
        column ->
            names.columns.put(
                column, new Sql().path(List.of(alias, labels.get(position.apply(column))))));
  }

  private String aliasOf(Rel.Source source) {
    return ownName(source.ref() != null ? source.subject() : ((Rel.Derived) source).subplan(), "t");
  }
}
