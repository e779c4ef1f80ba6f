package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.syntax.Select;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the names inside one SELECT stand for. */
public final class Names {
  private static final Pattern HAS_MEMBERS =
      Pattern.compile("Tuple|Nested|Map|JSON|Object|Dynamic|Variant");
  private static final int MAX_ALIAS_CHAIN = 16;

  private final Select select;
  private final List<Input> inputs;
  private final Environment environment;
  private final boolean aliasesShadow;
  private final Map<String, List<Expr>> aliases = new HashMap<>();
  private final Set<String> arrayJoined = new HashSet<>();
  private final Set<String> lambdaParameters = new HashSet<>();
  private final List<Expr.Name> references = new ArrayList<>();
  private final List<Expr.Star> stars = new ArrayList<>(0);
  private final Set<Expr.Star> counted = new HashSet<>();
  private @Nullable Set<String> mentioned;

  Names(Select select, List<Input> inputs, Environment environment, boolean aliasesShadow) {
    this.select = select;
    this.inputs = inputs;
    this.environment = environment;
    this.aliasesShadow = aliasesShadow;
    select.forEachExpr((place, root) -> root.walk(this::note));
    for (Expr array : select.clauses().arrayJoins()) {
      if (array instanceof Expr.Aliased aliased) {
        arrayJoined.add(aliased.alias());
      } else if (array instanceof Expr.Name name) {
        arrayJoined.add(name.last());
      }
    }
  }

  private void note(Expr expr) {
    if (expr instanceof Expr.Aliased aliased) {
      aliases.computeIfAbsent(aliased.alias(), alias -> new ArrayList<>(1)).add(aliased.value());
    } else if (expr instanceof Expr.Name name) {
      references.add(name);
    } else if (expr instanceof Expr.Lambda lambda) {
      lambdaParameters.addAll(lambda.parameters());
    } else if (expr instanceof Expr.Star star && !counted.contains(star)) {
      stars.add(star);
    } else if (expr instanceof Expr.Call call
        && call.name().equalsIgnoreCase("count")
        && !call.children().isEmpty()
        && call.children().get(0) instanceof Expr.Star star) {
      counted.add(star);
    }
  }

  List<Input> inputs() {
    return inputs;
  }

  /** Every name in the SELECT's own expressions. */
  public List<Expr.Name> references() {
    return references;
  }

  /** Whether an alias or ARRAY JOIN, here or in a WITH around, gives this name another meaning. */
  public boolean isAlias(String name) {
    return aliases.containsKey(name)
        || arrayJoined.contains(name)
        || environment.withAlias(name) != null;
  }

  public boolean isLambdaParameter(String name) {
    return lambdaParameters.contains(name);
  }

  /** Every word that could name a column here, whichever table it is qualified by. */
  public Set<String> mentioned() {
    if (mentioned == null) {
      Set<String> words = withAliasWords();
      words.addAll(words(references));
      mentioned = Collections.unmodifiableSet(words);
    }
    return mentioned;
  }

  /** Those in the aliases of any WITH, which are resolved wherever they are used. */
  public Set<String> withAliasWords() {
    List<Expr.Name> names = new ArrayList<>();
    environment.forEachWithAlias(
        root ->
            root.walk(
                expr -> {
                  if (expr instanceof Expr.Name name) {
                    names.add(name);
                  }
                }));
    return words(names);
  }

  /**
   * Whether the test holds for an expression of the SELECT, or of an alias of WITH that it uses.
   */
  public boolean computes(Predicate<Expr> test) {
    Set<String> followed = new HashSet<>();
    return select.has(expr -> computes(expr, test, followed));
  }

  private boolean computes(Expr expr, Predicate<Expr> test, Set<String> followed) {
    if (test.test(expr)) {
      return true;
    }
    String name =
        expr instanceof Expr.Name written
            ? written.parts().get(0)
            : expr instanceof Expr.Call call ? call.name() : null;
    Expr value = name == null ? null : environment.withAlias(name);
    return value != null && followed.add(name) && value.has(part -> computes(part, test, followed));
  }

  /** Whether any alias of a WITH, here or around, holds a subquery. */
  public boolean inheritsSubquery() {
    List<Expr> inherited = new ArrayList<>(0);
    environment.forEachWithAlias(inherited::add);
    return inherited.stream().anyMatch(alias -> alias.has(Expr.Subquery.class::isInstance));
  }

  /** Whether the expression is a name for an alias, here or in a WITH, of more than a column. */
  public boolean isComputedAlias(Expr expr) {
    Expr value = valueNamedBy(expr);
    return value != null
        && !value.span().contains(expr.span())
        && (value instanceof Expr.Call || !value.children().isEmpty());
  }

  /** Whether it is a literal under an alias, or the name of such an alias. */
  boolean isAliasedLiteral(Expr expr) {
    return (expr instanceof Expr.Aliased aliased ? aliased.value() : valueNamedBy(expr))
        instanceof Expr.Value;
  }

  private @Nullable Expr valueNamedBy(Expr expr) {
    if (!(expr instanceof Expr.Name name) || !name.simple()) {
      return null;
    }
    return aliases.containsKey(name.last())
        ? aliasValue(name.last())
        : environment.withAlias(name.last());
  }

  /** Whether this word may stand before a column's name. */
  public boolean isQualifier(String word) {
    return references.stream().anyMatch(name -> !name.simple() && name.parts().contains(word))
        || stars.stream().anyMatch(star -> star.qualifier().contains(word))
        || withAliasWords().contains(word);
  }

  /** An alias of WITH reaches into every subquery, also one that Shardwise writes. */
  public boolean isWithAlias(String name) {
    return environment.withAlias(name) != null;
  }

  public boolean isMergedByUsing(String column) {
    return select.joins().stream()
        .anyMatch(join -> join.using().stream().anyMatch(key -> isName(key, column)));
  }

  private static Set<String> words(List<Expr.Name> names) {
    Set<String> words = new HashSet<>();
    for (Expr.Name name : names) {
      for (int from = 0; from < name.parts().size(); from++) {
        words.add(name.parts().get(from));
        if (from < name.parts().size() - 1) {
          words.add(String.join(".", name.parts().subList(from, name.parts().size())));
        }
      }
    }
    return words;
  }

  /** The stars that stand for columns; the one in {@code count(*)} does not. */
  public List<Expr.Star> stars() {
    return stars;
  }

  private @Nullable Expr aliasValue(String name) {
    List<Expr> values = aliases.get(name);
    return values == null ? null : values.get(0);
  }

  /** The column that the expression certainly is, perhaps through aliases; otherwise null. */
  public @Nullable ColumnRef column(Expr expr) {
    return expr.withoutAlias() instanceof Expr.Name name ? resolve(name.parts(), 0) : null;
  }

  /** The column that this unqualified name certainly is; otherwise null. */
  public @Nullable ColumnRef column(String name) {
    return resolve(List.of(name), 0);
  }

  /** Every column that the name may read, through any aliases. */
  public Set<ColumnRef> columnsBehind(Expr.Name name) {
    Set<ColumnRef> columns = new HashSet<>();
    addColumnsBehind(name, new HashSet<>(), columns);
    return columns;
  }

  private void addColumnsBehind(Expr expr, Set<String> followed, Set<ColumnRef> columns) {
    if (!(expr instanceof Expr.Name name)) {
      expr.children().forEach(child -> addColumnsBehind(child, followed, columns));
      return;
    }
    List<Expr> values = new ArrayList<>();
    if (name.simple() && followed.add(name.last())) {
      values.addAll(aliases.getOrDefault(name.last(), List.of()));
      Optional.ofNullable(environment.withAlias(name.last())).ifPresent(values::add);
    }
    values.forEach(value -> addColumnsBehind(value, followed, columns));
    ColumnRef column = inTables(name.parts());
    if (column != null) {
      columns.add(column);
    } else if (name.simple() && !isMergedByUsing(name.last())) {
      owners(name.last())
          .forEach(owner -> columns.add(Objects.requireNonNull(owner.ref(name.last()))));
    }
  }

  /** The column that the name certainly is, here and outside this SELECT too; otherwise null. */
  public @Nullable ColumnRef directColumn(Expr.Name name) {
    ColumnRef column = column(name);
    return column != null && column.equals(inTables(name.parts())) ? column : null;
  }

  private @Nullable ColumnRef resolve(List<String> parts, int depth) {
    String first = parts.get(0);
    if (!aliasesShadow) {
      return inTables(parts);
    }
    if (depth > MAX_ALIAS_CHAIN || parts.stream().anyMatch(arrayJoined::contains)) {
      return null;
    }
    List<Expr> values = aliases.get(first);
    if (values == null) {
      return environment.withAlias(first) == null ? inTables(parts) : null;
    }
    if (parts.size() > 1
        || values.size() > 1
        || !(values.get(0).withoutAlias() instanceof Expr.Name value)) {
      return null;
    }
    ColumnRef meant =
        value.parts().equals(parts) ? inTables(parts) : resolve(value.parts(), depth + 1);
    // Between an alias and a column of the same name, a setting decides.
    return owners(first).isEmpty() || (meant != null && meant.equals(inTables(parts)))
        ? meant
        : null;
  }

  private @Nullable ColumnRef inTables(List<String> parts) {
    if (parts.size() == 1) {
      return unqualified(parts.get(0), inputs);
    }
    Input owner = null;
    for (Input input : inputs) {
      if (input.column(String.join(".", parts)) != null || hasMembers(input, parts.get(0))) {
        return null;
      }
      if (input.qualifierLength(parts) == parts.size() - 1) {
        if (owner != null
            && (isAliasOf(owner, parts) == isAliasOf(input, parts) || owner.captures(input))) {
          return null;
        }
        owner = owner == null || isAliasOf(input, parts) ? input : owner;
      }
    }
    return owner == null ? null : owner.ref(parts.get(parts.size() - 1));
  }

  private static boolean hasMembers(Input input, String name) {
    Column column = input.column(name);
    return column != null && HAS_MEMBERS.matcher(column.type()).find();
  }

  private static boolean isAliasOf(Input input, List<String> parts) {
    return parts.get(parts.size() - 2).equals(input.qualifier());
  }

  /** The left column of {@code USING name} in the join of the table at that position, or null. */
  public @Nullable ColumnRef usingColumn(String name, int position) {
    List<Expr> values = aliases.getOrDefault(name, List.of());
    // Some servers take the left side of USING from the select list.
    boolean redefined = values.isEmpty() ? isAlias(name) : column(name) == null;
    return redefined && aliasesShadow ? null : unqualified(name, inputs.subList(0, position));
  }

  private @Nullable ColumnRef unqualified(String name, List<Input> among) {
    List<Input> owners = owners(name);
    owners.retainAll(among);
    if (owners.isEmpty() || among.stream().anyMatch(input -> input.columns() == null)) {
      return null;
    }
    // The left table wins a tie only in a single join; USING merges any number of them.
    for (Input later : owners.subList(1, owners.size())) {
      Join join = select.joins().get(inputs.indexOf(later) - 1);
      boolean merged =
          join.head().natural() || join.using().stream().anyMatch(key -> isName(key, name));
      boolean keepsLeft = join.kind() != Join.Kind.RIGHT && join.kind() != Join.Kind.FULL;
      // In a self-join, the side without an alias wins.
      boolean outranks =
          later.source().alias() == null
              && Objects.equals(later.tableName(), owners.get(0).tableName());
      if (merged
          ? !keepsLeft || !sameType(owners.get(0), later, name)
          : inputs.size() > 2 || outranks) {
        return null;
      }
    }
    return owners.get(0).ref(name);
  }

  private static boolean isName(Expr expr, String name) {
    return expr instanceof Expr.Name key && key.last().equals(name);
  }

  private static boolean sameType(Input left, Input right, String name) {
    Column one = left.column(name);
    Column other = right.column(name);
    return one != null && other != null && one.type().equals(other.type());
  }

  /** The tables that are known to have a column of this name. */
  public List<Input> owners(String name) {
    List<Input> owners = new ArrayList<>(2);
    for (Input input : inputs) {
      if (input.column(name) != null) {
        owners.add(input);
      }
    }
    return owners;
  }

  /** The name of the result column, or the empty string where only the server knows it. */
  String label(Expr item) {
    if (item instanceof Expr.Aliased aliased) {
      return aliased.alias();
    }
    if (!(item instanceof Expr.Name name)) {
      return "";
    }
    boolean bare =
        name.simple()
            || (column(name) != null
                && !isAlias(name.last())
                && owners(name.last()).get(0).equals(owner(name))
                && (inputs.size() <= 2 || owners(name.last()).size() == 1));
    return bare ? name.last() : String.join(".", name.parts());
  }

  private @Nullable Input owner(Expr.Name name) {
    ColumnRef column = inTables(name.parts());
    return column == null ? null : column.input();
  }

  /** Whether this SELECT may give the name a meaning, so that one around it need not. */
  boolean mayBind(Expr.Name name) {
    String first = name.parts().get(0);
    return isAlias(first) || !owners(first).isEmpty() || bindsWhole(name);
  }

  /** In {@code score.id}, a plain column or an alias called score does not hide a table. */
  private boolean bindsWhole(Expr.Name name) {
    String first = name.parts().get(0);
    if ((name.simple() && isAlias(first))
        || lambdaParameters.contains(first)
        || !owners(String.join(".", name.parts())).isEmpty()) {
      return true;
    }
    List<String> qualifier = name.parts().subList(0, name.parts().size() - 1);
    return inputs.stream()
        .anyMatch(
            input ->
                name.simple()
                    ? input.columns() == null
                    : hasMembers(input, first) || input.qualifierLength(qualifier) > 0);
  }

  /** The SELECTs around this one whose columns it reads. */
  public List<Names> correlations() {
    List<Names> correlated = new ArrayList<>(0);
    for (Expr.Name name : environment.outer() == null ? List.<Expr.Name>of() : references) {
      Names owner = nearest(names -> names.bindsWhole(name));
      owner = owner != null ? owner : nearest(names -> names.mayBind(name));
      if (owner != null && !owner.equals(this) && owner.readsColumn(name)) {
        correlated.add(owner);
      }
    }
    return correlated;
  }

  private @Nullable Names nearest(Predicate<Names> binds) {
    Names owner = this;
    while (owner != null && !binds.test(owner)) {
      owner = owner.environment.outer();
    }
    return owner;
  }

  private boolean readsColumn(Expr.Name name) {
    Expr value = aliasValue(name.parts().get(0));
    return value == null
        ? !name.simple() || !owners(name.last()).isEmpty()
        : value.has(expr -> expr instanceof Expr.Name inner && !owners(inner.last()).isEmpty());
  }
}
