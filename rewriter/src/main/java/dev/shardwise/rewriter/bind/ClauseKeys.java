package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

  /** The items that ORDER BY or LIMIT BY names by their position. */
  public List<Scalar> itemsSortedByPosition() {
    return itemsByPosition(sortKeys());
  }

  /** The same with those of GROUP BY. */
  public List<Scalar> itemsNamedByPosition() {
    return itemsByPosition(allKeys());
  }

  private List<Scalar> itemsByPosition(Stream<Scalar> keys) {
    return keys.filter(this::isPosition).flatMap(key -> itemsAt(key).stream()).toList();
  }

  /** Whether GROUP BY, ORDER BY or LIMIT BY may name a result column by its position, or as ALL. */
  public boolean usePositions() {
    return select.has(Feature.GROUP_BY_ALL) || allKeys().anyMatch(this::isPosition);
  }

  /** Whether one of those clauses may name a literal, by its alias or its position. */
  public boolean haveLiteral() {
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

  /** Whether that key of one of those clauses is a literal or ALL, and so names result columns. */
  public boolean isPosition(Scalar key) {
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

  /** The items that a position names, or that position itself where they are not certain. */
  public List<Scalar> itemsAt(Scalar position) {
    return position instanceof Scalar.Literal literal ? List.of(numbered(literal)) : select.items();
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
