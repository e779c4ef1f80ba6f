package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a SELECT joins, groups, sorts and limits by. A key may be a position. */
public final class ClauseKeys {
  private final BoundSelect select;

  ClauseKeys(BoundSelect select) {
    this.select = select;
  }

  /** The keys of GROUP BY, ORDER BY or LIMIT BY, with each position replaced by its item. */
  public List<Scalar> of(Place place) {
    List<Scalar> keys = new ArrayList<>();
    select.in(place).forEach(key -> keys.addAll(isPosition(key) ? itemsAt(key) : List.of(key)));
    return keys;
  }

  /** Whether a column of such a type may be a join's key. WHERE can give keys too. */
  public boolean joinOn(Predicate<DataType> type) {
    if (select.joins().isEmpty()) {
      return false;
    }
    Stream<ColumnId> compared =
        Stream.concat(
                select.in(Place.ON).stream(), select.filters().stream().filter(this::equatesTables))
            .flatMap(condition -> condition.references().stream())
            .map(name -> name.referent().stored());
    Stream<ColumnId> shared =
        select.usingNames().stream()
            .flatMap(name -> select.inputs().stream().map(input -> input.column(name)));
    return Stream.concat(compared, shared).anyMatch(key -> key != null && type.test(key.type()));
  }

  private boolean equatesTables(Scalar filter) {
    return filter.has(part -> !JoinStep.Equality.of(part).isEmpty());
  }

  /** The items that ORDER BY or LIMIT BY names by their position. */
  public List<Scalar> itemsSortedByPosition() {
    return itemsByPosition(sortKeys());
  }

  public List<Scalar> itemsGroupedByPosition() {
    return itemsByPosition(select.in(Place.GROUP_BY).stream());
  }

  /** Whether the server drops this key of GROUP BY, as the other keys determine it. */
  public boolean isRedundant(Scalar key) {
    Set<Scalar> known = Collections.newSetFromMap(new IdentityHashMap<>());
    of(Place.GROUP_BY).stream()
        .filter(other -> !other.equals(key))
        .forEach(other -> known.add(other.expanded()));
    Deque<Scalar> open = new ArrayDeque<>(List.of(key));
    while (!open.isEmpty()) {
      Scalar part = open.pop().expanded();
      if (known.add(part) && !(part instanceof Scalar.Literal)) {
        if (!(part instanceof Scalar.Call)) {
          return false;
        }
        open.addAll(part.operands());
      }
    }
    return !select.has(Feature.SUBTOTALS);
  }

  private List<Scalar> itemsByPosition(Stream<Scalar> keys) {
    return keys.filter(this::isPosition).flatMap(key -> itemsAt(key).stream()).toList();
  }

  /** Whether GROUP BY, ORDER BY or LIMIT BY may name a result column by its position, or as ALL. */
  public boolean usePositions() {
    return select.has(Feature.GROUP_BY_ALL) || allKeys().anyMatch(this::isPosition);
  }

  /** Whether one of those clauses may name a literal, by its alias or its position. */
  boolean haveLiteral() {
    return allKeys().anyMatch(key -> key instanceof Scalar.Alias && isLiteral(key))
        || (select.items().stream().anyMatch(ClauseKeys::isLiteral) && usePositions());
  }

  private static boolean isLiteral(Scalar scalar) {
    return scalar.expanded() instanceof Scalar.Literal;
  }

  private Stream<Scalar> sortKeys() {
    return Stream.of(Place.ORDER_BY, Place.LIMIT_BY, Place.DISTINCT_ON)
        .flatMap(place -> select.in(place).stream());
  }

  private Stream<Scalar> allKeys() {
    return Stream.concat(select.in(Place.GROUP_BY).stream(), sortKeys());
  }

  private boolean isPosition(Scalar key) {
    Tokens tokens = select.text().tokens();
    int first = key.written().span().from();
    boolean inList = tokens.is(first - 1, "BY") || tokens.is(first - 1, ",");
    return inList && (key instanceof Scalar.Literal || tokens.is(first, "ALL"));
  }

  /** The constant keys of those clauses. The server may take any of them for a position. */
  public List<Scalar> numbers() {
    return allKeys()
        .flatMap(key -> key.members().stream())
        .filter(key -> !key.has(ClauseKeys::varies))
        .toList();
  }

  private static boolean varies(Scalar part) {
    return !(part instanceof Scalar.Literal)
        && !(part instanceof Scalar.Alias alias && alias.defines())
        && !(part instanceof Scalar.Call call && call.nature() == Scalar.Nature.DETERMINISTIC);
  }

  private List<Scalar> itemsAt(Scalar position) {
    return position instanceof Scalar.Literal literal ? List.of(numbered(literal)) : select.items();
  }

  /** The item that one of the {@link #numbers} names, or that number itself. */
  public Scalar itemAt(Scalar number) {
    return number instanceof Scalar.Literal literal
            && allKeys().filter(this::isPosition).anyMatch(number::equals)
        ? numbered(literal)
        : number;
  }

  /** Where the item is not certain, as beside a star, the position itself stands for it. */
  private Scalar numbered(Scalar.Literal position) {
    if (!select.stars.isEmpty() || !select.scope().rules().numbersArePositions()) {
      return position;
    }
    String number = Objects.requireNonNullElse(position.read(), "");
    int at = number.matches("\\d{1,9}") ? Integer.parseInt(number) : 0;
    return at >= 1 && at <= select.items().size() ? select.items().get(at - 1) : position;
  }
}
