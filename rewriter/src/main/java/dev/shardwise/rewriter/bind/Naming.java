package dev.shardwise.rewriter.bind;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the names of one SELECT must be spelled, so that each keeps its meaning and its label once a
 * plan has replaced, wrapped or reordered its tables.
 *
 * @param aliases the alias that each changed table needs, where that is not the one it has
 * @param listed for each wrapped table, what its subquery must return beyond its star
 * @param copies for each wrapped table, the columns that it must also return under a label
 * @param setApart for each wrapped table, the columns that it must not return under their own names
 * @param names the names that change
 * @param stars the stars that must be written out
 * @param hidden the bare table names that a new alias would hide
 */
public record Naming(
    Map<Input, String> aliases,
    Map<Input, List<String>> listed,
    Map<Input, Map<String, String>> copies,
    Map<Input, List<String>> setApart,
    IdentityHashMap<Scalar, Spelling> names,
    IdentityHashMap<Scalar, List<Spelling>> stars,
    Set<String> hidden) {

  public static final Naming UNCHANGED =
      new Naming(
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          new IdentityHashMap<>(0),
          new IdentityHashMap<>(0),
          Set.of());

  /**
   * A name.
   *
   * @param label what it must be called in a label, or null if that is as it comes
   */
  public record Spelling(List<String> parts, @Nullable String label, Labelling by) {
    Spelling(List<String> parts) {
      this(parts, null, Labelling.ALIAS);
    }
  }

  /** How a name gets a label. */
  public enum Labelling {
    /** It is a result column, and gets an alias. */
    ALIAS,
    /** It is part of one, and gets an alias in brackets. */
    INNER_ALIAS,
    /** It replaces the column that has the label for its name, which no alias may then have. */
    REPLACE
  }

  /** Null if there is none. */
  public static @Nullable Naming of(
      BoundSelect select, List<Input> order, Map<Input, Substitute> substitutes) {
    return Renamer.of(select, order, substitutes);
  }

  /** Whether it needs more than other qualifiers, and aliases on result columns. */
  public boolean isHeavy() {
    return !copies.isEmpty()
        || !setApart.isEmpty()
        || !stars.isEmpty()
        || names.values().stream().anyMatch(name -> name.by() != Labelling.ALIAS);
  }

  /** What qualifies the table's columns from now on. */
  public @Nullable String qualifier(Input input) {
    return aliases.getOrDefault(input, input.qualifier());
  }
}
