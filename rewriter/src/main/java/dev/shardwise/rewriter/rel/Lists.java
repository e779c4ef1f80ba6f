package dev.shardwise.rewriter.rel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies of the short lists that nodes are made of. A stream costs several times as much. */
public final class Lists {
  private Lists() {}

  public static <T, U> List<U> map(List<T> list, Function<? super T, ? extends U> each) {
    List<U> mapped = new ArrayList<>(list.size());
    for (T element : list) {
      mapped.add(each.apply(element));
    }
    return mapped;
  }

  public static <T> boolean any(List<T> list, Predicate<? super T> test) {
    for (int at = 0; at < list.size(); at++) {
      if (test.test(list.get(at))) {
        return true;
      }
    }
    return false;
  }

  public static <T> List<T> concat(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  public static <T> List<T> plus(List<T> list, T element) {
    return concat(list, List.of(element));
  }

  /**
   * Whether the two are one node. Equal ones may stand for different things, and are slow to
   * compare.
   */
  @SuppressWarnings("ReferenceEquality")
  public static boolean same(@Nullable Object one, @Nullable Object other) {
    return one == other;
  }

  /** The place of that very node, or -1. */
  public static int indexOf(List<?> list, Object node) {
    for (int at = 0; at < list.size(); at++) {
      if (same(list.get(at), node)) {
        return at;
      }
    }
    return -1;
  }
}
