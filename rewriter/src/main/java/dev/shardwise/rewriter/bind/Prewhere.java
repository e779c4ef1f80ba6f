package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the PREWHERE of a SELECT reads. Without that clause, nothing. */
public final class Prewhere {
  private final BoundSelect select;

  Prewhere(BoundSelect select) {
    this.select = select;
  }

  /** The table that it filters, or null. One that names no column is on the first. */
  public @Nullable Input table() {
    if (select.in(Place.PREWHERE).isEmpty() || select.inputs.isEmpty()) {
      return null;
    }
    return names().stream()
        .map(reference -> reference.referent().stored())
        .filter(column -> column != null && select.inputs.contains(column.input()))
        .map(InputColumn::input)
        .max(Comparator.comparingInt(Input::index))
        .orElse(select.inputs.get(0));
  }

  /** The names that it reads. Of an alias of WITH and a column, it has the column. */
  public List<Scalar.Reference> names() {
    List<Scalar.Reference> names = new ArrayList<>();
    Set<Scalar> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Scalar> open = new ArrayDeque<>(select.in(Place.PREWHERE));
    while (!open.isEmpty()) {
      Scalar part = open.pop();
      if (part instanceof Scalar.Reference name) {
        names.add(name);
      } else if (seen.add(part)) {
        open.addAll(isColumnOrWithAlias(part) ? part.operands().subList(0, 1) : part.operands());
      }
    }
    return names;
  }

  /** Whether it reads the column, itself or for an ALIAS column. */
  public boolean reads(InputColumn column) {
    return names().stream()
        .map(Scalar.Reference::referent)
        .anyMatch(
            read ->
                read.equals(column)
                    || (read instanceof InputColumn alias && AliasColumn.reads(alias, column)));
  }

  private boolean isColumnOrWithAlias(Scalar part) {
    return part instanceof Scalar.Call call
        && call.function().equals(Scalar.Call.EITHER)
        && call.operands().get(0) instanceof Scalar.Reference name
        && !select.inputs.isEmpty()
        && select.hiddenByWith(select.inputs.get(0)).contains(name.written().last());
  }
}
