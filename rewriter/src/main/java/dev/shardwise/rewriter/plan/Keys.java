package dev.shardwise.rewriter.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known of where some rows lie.
 *
 * @param <C> how a column is named: by a reference, or by its position in a result
 * @param lost why there are no more keys than these
 */
record Keys<C>(List<Key<C>> keys, String lost) {
  /**
   * Every row is on the shard that these columns name.
   *
   * @param claims the tables whose placement this rests on; they are alike
   */
  record Key<C>(List<Sharding> claims, List<C> columns) {
    Sharding sharding() {
      return claims.get(0);
    }
  }

  static <C> Keys<C> none(String because) {
    return new Keys<>(List.of(), because);
  }

  Keys<C> and(Keys<C> more) {
    List<Key<C>> all = new ArrayList<>(keys);
    all.addAll(more.keys);
    return new Keys<>(all, lost.isEmpty() ? more.lost : lost);
  }

  /** The keys all of whose columns have a counterpart. */
  <D> Keys<D> map(Function<C, @Nullable D> counterpart, String otherwise) {
    List<Key<D>> mapped = new ArrayList<>();
    for (Key<C> key : keys) {
      List<D> columns = new ArrayList<>();
      for (C column : key.columns()) {
        D other = counterpart.apply(column);
        if (other != null) {
          columns.add(other);
        }
      }
      if (columns.size() == key.columns().size()) {
        mapped.add(new Key<>(key.claims(), columns));
      }
    }
    return new Keys<>(mapped, mapped.size() < keys.size() ? otherwise : lost);
  }
}
