package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.NameRules;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Source;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one FROM clause, as names see them: what a name means there, and the label that it
 * gives a result column. It can also be asked about tables as a plan would leave them.
 */
public abstract sealed class Scope permits TreeScope, TextScope {
  /**
   * A table, by all the names that it answers to.
   *
   * @param read equal for two entries that the server takes for the very same read, or null
   * @param columns null unless all are known
   * @param hasVirtualColumns false for a subquery
   */
  record Entry(
      Input input,
      @Nullable String alias,
      @Nullable String table,
      @Nullable String database,
      @Nullable Object read,
      @Nullable Columns columns,
      boolean hasVirtualColumns) {

    static Entry of(Input input, Tokens tokens) {
      Relation relation = input.relation();
      Source source = input.source();
      Table table = source.target() instanceof Expr.Name ? relation.table() : null;
      String database =
          source.target() instanceof Expr.Name name && !name.simple()
              ? name.parts().get(0)
              : table == null ? null : table.name().database();
      Object same =
          relation instanceof Relation.Cte cte
              ? cte.definition()
              : table != null
                  ? table.name()
                  : relation instanceof Relation.Sharded
                      ? words(tokens, source.target().span())
                      : null;
      Object read = same == null || source.sampled() ? null : List.of(same, source.isFinal());
      return new Entry(
          input,
          source.alias(),
          input.tableName(),
          database,
          read,
          input.columns(),
          relation.query() == null);
    }

    private static List<String> words(Tokens tokens, Span call) {
      return IntStream.range(call.from(), call.to()).mapToObj(tokens::value).toList();
    }

    @Nullable String qualifier() {
      return alias != null ? alias : table;
    }

    boolean has(String column) {
      return columns != null && columns.has(column);
    }

    /** Whether these words before a column's name stand for this table. */
    boolean answersTo(List<String> words) {
      return words.size() == 1
          ? words.get(0).equals(alias) || words.get(0).equals(table)
          : words.size() == 2 && words.get(0).equals(database) && words.get(1).equals(table);
    }
  }

  /**
   * What a name, or one column of a star, stands for.
   *
   * @param label its label as a result column
   * @param labelInside how the label of an expression around it shows it
   * @param tied whether it fits two tables
   */
  public record Meaning(Referent referent, String label, String labelInside, boolean tied) {
    /** A label that only the server knows. */
    static final String NO_LABEL = "";

    static final Meaning UNKNOWN = new Meaning(Referent.Other.UNKNOWN, "", "", true);

    Meaning(Referent referent, String label) {
      this(referent, label, label, false);
    }

    Meaning asTie() {
      return new Meaning(referent, label, labelInside, true);
    }
  }

  final List<Entry> entries;
  final List<Join> joins;
  final AliasNames aliases;
  final Tokens tokens;
  private final NameRules rules;
  private final List<List<String>> using = new ArrayList<>();

  Scope(List<Entry> entries, List<Join> joins, AliasNames aliases, Tokens tokens, NameRules rules) {
    this.entries = entries;
    this.joins = joins;
    this.aliases = aliases;
    this.tokens = tokens;
    this.rules = rules;
    joins.forEach(join -> using.add(keyNames(join, using.size())));
  }

  static Scope of(
      List<Entry> entries, List<Join> joins, AliasNames aliases, Tokens tokens, NameRules rules) {
    return rules.tree()
        ? new TreeScope(entries, joins, aliases, tokens, rules)
        : new TextScope(entries, joins, aliases, tokens, rules);
  }

  /** The same SELECT over other tables, and with further aliases. */
  Scope over(List<Entry> others, Set<String> more) {
    return of(others, joins, aliases.and(more), tokens, rules);
  }

  /** The new analyzer resolves PREWHERE before USING has made one column of two. */
  Scope inPrewhere() {
    if (!rules.tree() || usingNames().isEmpty()) {
      return this;
    }
    Scope apart = over(entries, Set.of());
    apart.using.replaceAll(keys -> List.of());
    return apart;
  }

  /** What the first so many tables make of a name; null if none of them has it. */
  abstract @Nullable Meaning resolve(List<String> parts, int visible);

  /** The columns that a star starts from, before any EXCEPT or pattern; null if not known. */
  abstract @Nullable List<Meaning> columnsOf(Expr.Star star);

  /** Whether a name after EXCEPT takes out every column of that name, and not just the first. */
  abstract boolean exceptsAll();

  /** The columns of a star, before any APPLY or REPLACE; null if they are not known. */
  @Nullable List<Meaning> expand(Expr.Star star) {
    List<Meaning> columns = columnsOf(star);
    Span pattern = star.pattern();
    if (columns == null || (pattern == null && star.except().isEmpty())) {
      return columns;
    }
    if (pattern != null
        && (pattern.length() != 1 || tokens.kind(pattern.from()) != TokenKind.STRING)) {
      return null;
    }
    try {
      Pattern wanted = Pattern.compile(pattern == null ? "" : tokens.value(pattern.from()));
      Set<String> except = new HashSet<>(star.except());
      List<Meaning> kept = new ArrayList<>();
      for (Meaning column : columns) {
        String name = nameOf(column.referent());
        if (wanted.matcher(name).find()
            && !(exceptsAll() ? except.contains(name) : except.remove(name))) {
          kept.add(column);
        }
      }
      return kept;
    } catch (PatternSyntaxException e) {
      return null;
    }
  }

  static String nameOf(Referent referent) {
    InputColumn column = referent.stored();
    return referent instanceof Referent.UsingKey key
        ? key.name()
        : column == null ? "" : column.name();
  }

  /** The column whose values that certainly has, or null. */
  @Nullable InputColumn column(Referent referent) {
    if (!(referent instanceof Referent.UsingKey key)) {
      return referent instanceof InputColumn column ? column : null;
    }
    Join.Kind kind = joins.get(key.join()).kind();
    InputColumn left = leftOf(key);
    InputColumn right = entries.get(key.join() + 1).input().column(key.name());
    boolean keepsLeft = kind != Join.Kind.RIGHT && kind != Join.Kind.FULL;
    return keepsLeft && left != null && right != null && left.type().equals(right.type())
        ? left
        : null;
  }

  /** For the key of a USING that is not FULL, the column that has the same values; else null. */
  @Nullable InputColumn twinOf(Referent referent) {
    if (!(referent instanceof Referent.UsingKey key) || !rules.tree()) {
      return null;
    }
    InputColumn left = leftOf(key);
    InputColumn right = entries.get(key.join() + 1).input().column(key.name());
    return joins.get(key.join()).kind() == Join.Kind.RIGHT
            && left != null
            && right != null
            && left.type().equals(right.type())
        ? right
        : column(key);
  }

  /** The column on the left of that USING, if it is certain. */
  @Nullable InputColumn leftOf(Referent.UsingKey key) {
    Meaning left = resolve(List.of(key.name()), key.join() + 1);
    return left == null || left.tied() ? null : column(left.referent());
  }

  NameRules rules() {
    return rules;
  }

  boolean isAlias(String name) {
    return aliases.all().contains(name);
  }

  /** Whether the columns of every table are known. */
  boolean isComplete() {
    return entries.stream().allMatch(entry -> entry.columns() != null);
  }

  int owners(String column) {
    int count = 0;
    for (Entry entry : entries) {
      count += entry.has(column) ? 1 : 0;
    }
    return count;
  }

  List<String> using(int join) {
    return using.get(join);
  }

  /** Whether a name in USING fits two of the tables on its left. */
  boolean hasTiedUsing() {
    return IntStream.range(1, joins.size())
        .anyMatch(
            join ->
                using(join).stream()
                    .map(key -> resolve(List.of(key), join + 1))
                    .anyMatch(left -> left != null && left.tied()));
  }

  List<String> usingNames() {
    List<String> all = new ArrayList<>(0);
    using.forEach(all::addAll);
    return all;
  }

  private List<String> keyNames(Join join, int index) {
    Columns right = entries.get(index + 1).columns();
    if (join.head().natural() && right != null) {
      return right.all().stream()
          .map(Column::name)
          .filter(name -> entries.subList(0, index + 1).stream().anyMatch(left -> left.has(name)))
          .toList();
    }
    return join.using().isEmpty()
        ? List.of()
        : join.using().stream()
            .map(key -> key instanceof Expr.Aliased aliased ? aliased.alias() : lastName(key))
            .toList();
  }

  private static String lastName(Expr key) {
    return key instanceof Expr.Name name ? name.last() : "";
  }

  /** The column, or part of one, that the words after the first {@code skip} name in this table. */
  @Nullable Referent find(Entry entry, List<String> parts, int skip) {
    Columns columns = entry.columns();
    String first = parts.get(skip);
    boolean lastWord = parts.size() == skip + 1;
    if (columns == null) {
      return skip == 0
          ? null
          : lastWord ? new InputColumn(entry.input(), first) : Referent.Other.UNKNOWN;
    }
    for (int end = parts.size(); end > skip; end--) {
      Column column = columns.get(end == skip + 1 ? first : join(parts.subList(skip, end)));
      if (column != null && end == parts.size()) {
        return new InputColumn(entry.input(), column.name());
      }
      if (column != null && new DataType(column.type()).hasMember(parts.get(end))) {
        return new Referent.Member(
            new InputColumn(entry.input(), column.name()), parts.subList(end, parts.size()));
      }
    }
    boolean virtual =
        lastWord
            && first.startsWith("_")
            && entry.hasVirtualColumns()
            && (skip > 0 || (entry.equals(entries.get(0)) && owners(first) == 0));
    return virtual ? new InputColumn(entry.input(), first) : null;
  }

  /** What a bare name is where some table's columns are not known. */
  Meaning amongUnknown(List<String> parts, @Nullable Meaning found) {
    InputColumn column = found == null ? null : found.referent().stored();
    boolean winsAnyway =
        column != null
            && entries.size() == 2
            && rules.leftWinsTies()
            && column.input().equals(entries.get(0).input());
    if (found != null && (winsAnyway || found.referent() instanceof Referent.UsingKey)) {
      return found;
    }
    return new Meaning(Referent.Other.UNKNOWN, join(parts), join(parts), true);
  }

  boolean seesUnknownColumns(int visible) {
    for (int at = 0; at < visible; at++) {
      if (entries.get(at).columns() == null) {
        return true;
      }
    }
    return false;
  }

  /** The columns of one table that a star takes, or null if they are not known. */
  @Nullable List<Column> visibleTo(Entry entry, boolean hiddenToo) {
    Columns columns = entry.columns();
    return columns == null || columns.has("")
        ? null
        : columns.all().stream()
            .filter(
                column ->
                    rules.inStar().contains(column.kind())
                        || (hiddenToo && column.kind() != Column.Kind.EPHEMERAL))
            .toList();
  }

  static String join(List<String> parts) {
    return parts.size() == 1 ? parts.get(0) : String.join(".", parts);
  }
}
