package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of one SELECT as a plan leaves them: their order, their aliases and their columns. */
final class Rearrangement {
  final BoundSelect select;
  final Scope before;
  final Map<Input, Substitute> substitutes;
  final Map<Input, String> aliases = new HashMap<>();
  final Map<Input, List<String>> listed = new HashMap<>();

  final Map<Input, List<String>> setApart = new HashMap<>(0);
  final boolean reordered;
  private final Map<Input, Scope.Entry> entries = new LinkedHashMap<>();

  Rearrangement(BoundSelect select, List<Input> order, Map<Input, Substitute> substitutes) {
    this.select = select;
    this.before = select.scope();
    this.substitutes = substitutes;
    this.reordered = !order.equals(select.inputs());
    order.forEach(input -> entries.put(input, entry(input)));
  }

  static List<String> namesakes(BoundSelect select, Input input) {
    Scope scope = select.scope();
    Scope.Entry own = scope.entries.get(input.index());
    List<Scope.Entry> earlier = scope.entries.subList(0, input.index());
    boolean tied =
        own.read() != null
            && earlier.stream().anyMatch(left -> own.read().equals(left.read()))
            && select.hasTiedName();
    return !scope.rules().tree() || earlier.isEmpty()
        ? List.of()
        : Stream.concat(scope.usingNames().stream(), scope.aliases.ofArrayJoin().stream())
            .distinct()
            .filter(
                name ->
                    own.has(name)
                        && !scope.using(input.index() - 1).contains(name)
                        && earlier.stream().anyMatch(left -> left.has(name))
                        && (tied || mustSayKey(select, name))
                        && !isUnresolved(select, name))
            .toList();
  }

  /**
   * Whether a star or a qualified name stands for that key, which has no other name than its bare
   * one.
   */
  private static boolean mustSayKey(BoundSelect select, String key) {
    Predicate<Referent> isIt =
        referent ->
            referent instanceof Referent.UsingKey one
                && one.name().equals(key)
                && select.columnOfKey(one) == null;
    return select.references().stream()
            .anyMatch(name -> !name.written().simple() && isIt.test(name.referent()))
        || select.stars().stream()
            .map(select::expand)
            .filter(Objects::nonNull)
            .flatMap(List::stream)
            .map(Scope.Meaning::referent)
            .anyMatch(isIt);
  }

  /** A name whose meaning is not known must find all as it was. */
  private static boolean isUnresolved(BoundSelect select, String word) {
    return select.references().stream()
        .anyMatch(
            name ->
                name.referent() == Referent.Other.UNKNOWN
                    && name.written().parts().get(0).equals(word));
  }

  /** What names see then, if the SELECT has these aliases too. */
  Scope scope(Set<String> moreAliases) {
    return before.over(List.copyOf(entries.values()), moreAliases);
  }

  Scope.Entry entryOf(Input input) {
    return Objects.requireNonNull(entries.get(input));
  }

  /** The usual case: a table with an alias, by which alone it is called, gives way to its twin. */
  static boolean changesNoName(BoundSelect select, Map<Input, Substitute> substitutes) {
    for (Map.Entry<Input, Substitute> change : substitutes.entrySet()) {
      Input input = change.getKey();
      Table local = change.getValue() instanceof Substitute.Replaced one ? one.local() : null;
      Columns columns = input.columns();
      if (local == null
          || input.source().alias() == null
          || columns == null
          || !columns.all().equals(local.columns())) {
        return false;
      }
    }
    return substitutes.isEmpty()
        || (!select.scope().hasTiedUsing()
            && select.stars().stream().allMatch(star -> star.written().qualifier().isEmpty())
            && select.inputs().stream()
                .allMatch(input -> input.source().alias() != null || select.stars().isEmpty())
            && select.references().stream().allMatch(Rearrangement::saysNoTableName));
  }

  private static boolean saysNoTableName(Scalar.Reference name) {
    Scope.Meaning meaning = name.meaning();
    InputColumn column = meaning == null ? null : meaning.referent().stored();
    return name.written().simple()
        ? meaning == null || !meaning.tied()
        : column != null
            && !Objects.requireNonNull(meaning).tied()
            && name.written().parts().get(0).equals(column.input().source().alias());
  }

  private Scope.Entry entry(Input input) {
    Scope.Entry old = before.entries.get(input.index());
    Substitute substitute = substitutes.get(input);
    if (substitute == null) {
      return old;
    }
    String alias = input.qualifier();
    if (alias == null || isTaken(alias, input, substitute)) {
      alias = OwnNames.PREFIX + input.index();
    }
    boolean needless =
        substitute instanceof Substitute.Replaced replaced
            && replaced.local() != null
            && select.inputs().size() == 1
            && input.source().alias() == null
            && select.stars().stream()
                .allMatch(
                    star ->
                        star.written().plain()
                            && star.written().qualifier().isEmpty()
                            && before.aliases.all().isEmpty())
            && select.references().stream().allMatch(name -> name.written().simple());
    if (!needless && !alias.equals(input.source().alias())) {
      aliases.put(input, alias);
    }
    if (substitute instanceof Substitute.Wrapped wrapped) {
      return new Scope.Entry(input, alias, null, null, null, wrap(input, wrapped), false);
    }
    Table local = ((Substitute.Replaced) substitute).local();
    return local == null
        ? new Scope.Entry(input, alias, null, null, null, input.columns(), false)
        : new Scope.Entry(
            input,
            needless ? null : alias,
            local.name().table(),
            local.name().database(),
            List.of(local.name(), input.source().isFinal()),
            Columns.of(local),
            true);
  }

  /**
   * The new analyzer refuses a subquery, or a first table, and an expression with one alias, as in
   * {@code sum(score) AS score FROM score}. The old one has each shard take the name of a CTE for
   * its definition.
   */
  private boolean isTaken(String alias, Input input, Substitute substitute) {
    boolean wrapped = substitute instanceof Substitute.Wrapped;
    boolean bareCte = input.relation() instanceof Relation.Cte && alias.equals(input.tableName());
    boolean firstGetsAlias = input.index() == 0 && input.source().alias() == null;
    if (before.rules().tree()
        ? (wrapped || firstGetsAlias)
            && (before.isAlias(alias)
                || (select.inputs().size() > 2
                    && select.isNameOfAnotherTable(input)
                    && !isUnresolved(select, alias)))
        : wrapped && bareCte) {
      return true;
    }
    Predicate<Input> rival =
        other ->
            alias.equals(other.qualifier())
                || (alias.equals(other.tableName()) && other.relation() instanceof Relation.Cte);
    return input.source().alias() == null
        && (select.inputs().stream().filter(other -> !other.equals(input)).anyMatch(rival)
            || select.memberships().stream()
                .anyMatch(
                    in -> in.right() instanceof Relation.Cte && in.right().label().equals(alias)));
  }

  /** A star leaves out MATERIALIZED, ALIAS and virtual columns, so those are listed after it. */
  private @Nullable Columns wrap(Input input, Substitute.Wrapped wrapped) {
    List<String> only = wrapped.only();
    Columns columns = input.columns();
    List<String> more = new ArrayList<>(only);
    List<Column> all = new ArrayList<>();
    List<String> apart = reordered || !only.isEmpty() ? List.of() : select.namesakes(input);
    if (!apart.isEmpty()) {
      setApart.put(input, apart);
    }
    boolean byPattern = select.stars().stream().anyMatch(star -> star.written().pattern() != null);
    for (Column column : columns == null ? List.<Column>of() : columns.all()) {
      if (!only.isEmpty() || apart.contains(column.name())) {
        continue;
      }
      if (before.rules().inStar().contains(column.kind())) {
        all.add(Column.of(column.name(), column.type()));
      } else if (keepsHidden(column, byPattern && before.rules().tree())) {
        more.add(column.name());
      }
    }
    for (Scalar.Reference name : select.references()) {
      if (name.referent() instanceof InputColumn column
          && column.input().equals(input)
          && column.isVirtual()
          && !more.contains(column.name())) {
        more.add(column.name());
      }
    }
    more.forEach(name -> all.add(Column.of(name, new InputColumn(input, name).type().name())));
    wrapped.added().forEach(name -> all.add(Column.of(name, "")));
    listed.put(input, more);
    return columns == null ? null : new Columns(all);
  }

  private boolean keepsHidden(Column column, boolean byPattern) {
    return column.kind() != Column.Kind.EPHEMERAL
        && (byPattern || select.mentioned().contains(column.name()));
  }

  /** Whether the words before a name stood for a table that no longer answers to them. */
  boolean losesQualifier(List<String> parts) {
    for (int length = 1; length < parts.size() && length <= 2; length++) {
      List<String> words = parts.subList(0, length);
      for (Input input : substitutes.keySet()) {
        if (before.entries.get(input.index()).answersTo(words)
            && !entryOf(input).answersTo(words)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A star over columns that are not all known is the same over tables that look the same. */
  boolean keepsUnknownStar(Expr.Star star) {
    return !reordered
        && !losesQualifier(Stream.concat(star.qualifier().stream(), Stream.of("*")).toList())
        && substitutes.keySet().stream().allMatch(this::looksTheSame);
  }

  private boolean looksTheSame(Input input) {
    Scope.Entry old = before.entries.get(input.index());
    Scope.Entry now = entryOf(input);
    boolean hasNamesake =
        input.source().alias() == null
            && old.table() != null
            && (before.owners(old.table()) > (old.has(old.table()) ? 1 : 0)
                || before.entries.stream().filter(any -> old.table().equals(any.table())).count()
                    > 1);
    return !hasNamesake
        && (entries.size() == 1
            || old.qualifier() == null
            || old.qualifier().equals(now.qualifier()))
        && Objects.equals(starNames(old), starNames(now));
  }

  private @Nullable List<String> starNames(Scope.Entry entry) {
    List<Column> columns = before.visibleTo(entry, false);
    return columns == null ? null : columns.stream().map(Column::name).toList();
  }
}
