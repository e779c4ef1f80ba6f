package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One place where the user's text names a table, subquery or view. It has no equal but itself. */
public final class TableRef {
  private final Relation relation;
  private final Text text;
  private final Expr written;
  private final @Nullable Input input;
  private final Supplier<Site> site;
  private final Supplier<List<String>> namesRead;
  private final Map<String, ColumnId> columns = new HashMap<>();
  private @Nullable List<ColumnId> read;

  /** {@code input} is null for a subquery in an expression, or the table of an IN. */
  public TableRef(
      Relation relation,
      Text text,
      Expr written,
      @Nullable Input input,
      Supplier<Site> site,
      Supplier<List<String>> namesRead) {
    this.relation = relation;
    this.text = text;
    this.written = written;
    this.input = input;
    this.site = site;
    this.namesRead = namesRead;
  }

  public Relation relation() {
    return relation;
  }

  public Text text() {
    return text;
  }

  /** The name, call or subquery, without its alias. */
  public Expr written() {
    return written;
  }

  public @Nullable Input input() {
    return input;
  }

  public Site site() {
    return site.get();
  }

  /** That of its name, also after an IN. */
  public Site nameSite() {
    return input != null ? site() : new Site(written.span(), relation.label());
  }

  public @Nullable String qualifier() {
    return input == null ? null : input.qualifier();
  }

  /** Whether it goes by a name, and is no call or subquery. */
  public boolean isNamed() {
    return written instanceof Expr.Name;
  }

  /** Whether the server would look for it in its current database. */
  public boolean isBareTable() {
    return written instanceof Expr.Name name && name.simple() && relation.table() != null;
  }

  /** Null unless all are known. */
  public @Nullable Columns declared() {
    return input == null ? relation.columns() : input.columns();
  }

  public ColumnId column(String name) {
    ColumnId column = columns.get(name);
    if (column == null) {
      Columns all = declared();
      Column declared = all == null ? null : all.get(name);
      column =
          new ColumnId(
              this, name, declared == null ? DataType.UNKNOWN : new DataType(declared.type()));
      columns.put(name, column);
    }
    return column;
  }

  /** An expression of the table's definition, over the bare names of its columns. */
  public Expression expression(String sql) {
    Tokens tokens = Tokens.of(sql);
    return tokens.size() == 1 && tokens.kind(0).isName()
        ? column(tokens.value(0))
        : new Expression.Call(
            "",
            Nature.DETERMINISTIC,
            List.of(),
            new Template(
                new Text(tokens, false, text.database()), new Span(0, tokens.size()), List.of()));
  }

  /** The columns that its SELECT may read. For the table of an IN, those of a star. */
  public List<ColumnId> read() {
    if (read == null) {
      read = Lists.map(namesRead.get(), this::column);
    }
    return read;
  }

  /** A view may give a column another type, and so another value. */
  @Nullable ColumnId columnAt(int position) {
    Column returned = position < returned().size() ? returned().get(position) : null;
    Columns all = declared();
    Column own = returned == null || all == null ? null : all.get(returned.name());
    return returned == null
            || own == null
            || own.name().isEmpty()
            || !own.type().equals(returned.type())
        ? null
        : column(own.name());
  }

  int positionOf(ColumnId column) {
    return Lists.map(returned(), Column::name).indexOf(column.name());
  }

  private List<Column> returned() {
    BoundQuery query = relation.query();
    Columns returned = query == null ? null : query.columns();
    return returned == null ? List.of() : returned.all();
  }
}
