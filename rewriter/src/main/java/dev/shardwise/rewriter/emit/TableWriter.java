package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.spelling.EditForm;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import dev.shardwise.rewriter.unparse.ExpressionWriter;
import dev.shardwise.rewriter.unparse.SqlWords;
import dev.shardwise.rewriter.unparse.Unparser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Writes one table of FROM: {@code t AS a}, or {@code (SELECT ... FROM t AS a WHERE ...) AS a}. */
final class TableWriter {
  private final Emitter emitter;
  private final Block plan;
  private final int position;
  private final BoundSelect select;
  private final Naming naming;
  private final Rel.Source rows;
  private final List<Rel.Project> wrappers;
  private final Input input;
  private final Source source;
  private final ScalarWriter scalars;
  private final Unparser unparser;
  private final List<Change> own = new ArrayList<>(0);
  private final List<Change> outside = new ArrayList<>(0);
  private final List<Change> inside = new ArrayList<>(0);

  TableWriter(Emitter emitter, Block plan, int position, ScalarWriter scalars, Unparser unparser) {
    this.emitter = emitter;
    this.plan = plan;
    this.position = position;
    this.select = Objects.requireNonNull(plan.written());
    this.naming = plan.root().origin().naming();
    this.rows = plan.source(position);
    this.wrappers = Block.wrappers(plan.tables().get(position));
    this.input = EditForm.input(rows);
    this.source = input.source();
    this.scalars = scalars;
    this.unparser = unparser;
  }

  /** Returns the changes to the table's own tokens. */
  List<Change> write() {
    String alias = naming.aliases().get(input);
    Set<String> hidden =
        alias != null && alias.equals(input.tableName()) ? Set.of() : naming.hidden();
    Supplier<Boolean> relation = () -> new RelationWriter(emitter, rows).write(hidden, inside, own);
    boolean sentAsText = !wrappers.isEmpty() && wrappers.get(0).choice().isColocated();
    boolean renamed = sentAsText ? emitter.sendingAsText(relation) : relation.get();
    List<Change> ofStatement = ofStatement();
    if (rows instanceof Rel.Scan scan && scan.isFinal() != source.isFinal()) {
      writeFinal(scan.isFinal());
    }
    if (!wrappers.isEmpty()) {
      wrap();
      alias = renamed && source.alias() == null ? input.tableName() : null;
    } else if (input.relation() instanceof Relation.Cte && source.alias() == null) {
      alias =
          renamed
              ? naming.qualifier(input)
              : Objects.equals(alias, input.tableName()) ? null : alias;
    }
    if (alias != null) {
      Span target = source.target().span();
      int written = select.text().tokens().is(target.to(), "AS") ? target.to() + 1 : target.to();
      own.add(
          source.alias() == null
              ? Change.after(target, Layer.OPERAND, Sql.of(" AS ").name(alias))
              : Change.replace(Span.of(written), new Sql().name(alias)));
    }
    return Lists.concat(Lists.concat(inside, own), ofStatement);
  }

  /** The changes that the table needs elsewhere in its SELECT. */
  List<Change> outside() {
    return outside;
  }

  /** The changes that the findings about this table ask for. */
  List<Change> own() {
    return Lists.concat(
        Lists.concat(own, outside),
        plan.access(position) == Block.Access.LOCAL || plan.access(position) == Block.Access.SHUFFLE
            ? inside
            : List.of());
  }

  private List<Change> ofStatement() {
    List<Change> changes = new ArrayList<>(0);
    Finding qualified = emitter.plan.qualified().get(input);
    if (qualified != null) {
      changes.addAll(RelationWriter.withDatabase(rows.subject()));
      emitter.claim(List.of(qualified), changes);
    }
    Finding keyless = emitter.plan.keyless().get(input);
    Span key = keyless == null ? null : input.shardingKeyArgument(select.text().tokens());
    if (keyless != null && key != null) {
      changes.add(Change.replace(key, new Sql()));
      emitter.claim(List.of(keyless), changes);
    }
    return changes;
  }

  /** A FINAL that the server ignores where it stands would count inside a subquery. */
  private void writeFinal(boolean wanted) {
    Tokens tokens = select.text().tokens();
    int word =
        IntStream.range(source.target().span().to(), source.span().to())
            .filter(
                at -> wanted ? source.sampled() && tokens.is(at, "SAMPLE") : tokens.is(at, "FINAL"))
            .findFirst()
            .orElse(source.span().to());
    if (wanted || !wrappers.isEmpty()) {
      own.add(
          wanted
              ? Change.after(Span.of(word - 1), Layer.EXPRESSION, Sql.of(" FINAL"))
              : Change.replace(Span.of(word), new Sql()));
    }
  }

  private void wrap() {
    Rel.Project innermost = wrappers.get(wrappers.size() - 1);
    List<Rel.Item> marks =
        innermost.items().stream().filter(item -> !item.column().equals(item.value())).toList();
    ExpressionWriter values = unparser.over(rows.subject(), Lists.map(marks, Rel.Item::column));
    List<Sql> shields =
        Lists.map(
            plan.choice().has(Option.SHIELDED) ? select.hiddenByWith(input) : List.<String>of(),
            name -> new Sql().name(name).add(" AS ").name(name));
    Sql open = new Sql();
    Sql close = new Sql();
    for (Rel.Project wrapper : wrappers) {
      Block block = new Block(wrapper);
      boolean last = Lists.same(wrapper, innermost);
      open.add(SqlWords.opening(wrapper))
          .add(shields.isEmpty() ? "" : "WITH ")
          .joined(", ", shields)
          .add(shields.isEmpty() ? "SELECT " : " SELECT ")
          .add(
              last
                  ? columns(wrapper, marks, values)
                  : star(Lists.map(marks, mark -> unparser.nameOf(mark.column()))))
          .add(" FROM ");
      String alias =
          Lists.same(wrapper, wrappers.get(0)) ? naming.qualifier(input) : input.qualifier();
      close =
          (block.tables().get(0) instanceof Rel.Filter ? prewhere(last) : new Sql())
              .add(values.clauses(block))
              .add(SqlWords.closing(wrapper) + " AS ")
              .name(Objects.requireNonNullElse(alias, "shardwise"))
              .add(close);
    }
    // The server sends view() to the shards as it is written.
    if (wrappers.stream().anyMatch(wrapper -> wrapper.choice().has(Option.AS_VIEW))
        && !(rows instanceof Rel.Scan scan && scan.substitute() != null)) {
      own.addAll(RelationWriter.withDatabase(rows.subject()));
    }
    // A column takes the place of an alias of WITH only in a SELECT that reads it.
    for (String name : shields.isEmpty() ? List.<String>of() : select.hiddenByWith(input)) {
      if (select.prewhere().reads(new InputColumn(input, name))) {
        addToWhere(
            Sql.of("NOT ignore(")
                .path(List.of(Objects.requireNonNull(naming.qualifier(input)), name))
                .add(")"));
      }
    }
    own.add(Change.before(source.span(), Layer.TABLE, open));
    own.add(Change.after(source.span(), Layer.TABLE, close));
    emitter.noteMovedSubquery();
  }

  /** Above the SELECT that reads the table, it is a WHERE. */
  private Sql prewhere(boolean onTable) {
    Sql condition = scalars.into(input).copy(select.in(Place.PREWHERE).get(0));
    outside.add(
        new Change(
            select.written().clauses().prewhereSpan(),
            Change.Side.INSTEAD,
            Layer.CLAUSE,
            new Sql()));
    if (marksRows()) {
      addToWhere(new Sql().name(OwnNames.KEPT).add(" = 1"));
    }
    return onTable ? Sql.of(" PREWHERE ").add(condition) : Sql.of(" WHERE ").bracketed(condition);
  }

  private boolean marksRows() {
    return EditForm.marksRows(emitter.server(), select, input);
  }

  private Sql columns(Rel.Project wrapper, List<Rel.Item> marks, ExpressionWriter values) {
    boolean star = wrapper.choice().has(Option.STAR);
    List<Sql> items = new ArrayList<>();
    List<String> apart = naming.setApart().getOrDefault(input, List.of());

    // As a column of the subquery, it would take the place of an alias of WITH with its name.
    Predicate<String> isOnlyComputed =
        column ->
            star
                && position == 0
                && !select.namesBeforeJoins(column)
                && scalars.computedColumns().stream()
                    .anyMatch(alias -> alias.column().name().equals(column));
    if (star) {
      items.add(star(apart));
    }
    naming.listed().getOrDefault(input, List.of()).stream()
        .filter(name -> !isOnlyComputed.test(name) && !apart.contains(name))
        .forEach(name -> items.add(new Sql().name(name)));
    naming
        .copies()
        .getOrDefault(input, Map.of())
        .forEach(
            (label, column) -> {
              if (!isOnlyComputed.test(column)) {
                items.add(new Sql().name(column).add(" AS ").name(label));
              }
            });
    if (marksRows()) {
      items.add(Sql.of("materialize(1) AS ").name(OwnNames.KEPT));
    }
    marks.forEach(
        mark ->
            items.add(values.of(mark.value()).add(" AS ").name(unparser.nameOf(mark.column()))));
    return new Sql().joined(", ", items);
  }

  private static Sql star(List<String> except) {
    return except.isEmpty() ? Sql.of("*") : Sql.of("* EXCEPT (").names(except).add(")");
  }

  private void addToWhere(Sql condition) {
    outside.addAll(WhereWriter.adding(select, condition));
  }
}
