package dev.shardwise.lint.schema;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map that remembers what it held at each earlier moment. */
final class History<K, V> {
  static final int NOW = Integer.MAX_VALUE;

  private final Map<K, NavigableMap<Integer, Optional<V>>> versions = new LinkedHashMap<>();
  private final IntSupplier clock;

  History(IntSupplier clock) {
    this.clock = clock;
  }

  void put(K key, V value) {
    versions
        .computeIfAbsent(key, unused -> new TreeMap<>())
        .put(clock.getAsInt(), Optional.of(value));
  }

  void remove(K key) {
    versions
        .computeIfAbsent(key, unused -> new TreeMap<>())
        .put(clock.getAsInt(), Optional.empty());
  }

  boolean containsKey(K key) {
    return get(key) != null;
  }

  @Nullable V get(K key) {
    return get(key, NOW);
  }

  /** With the changes of that moment. */
  @Nullable V get(K key, int moment) {
    Map.Entry<Integer, Optional<V>> version =
        versions.getOrDefault(key, Collections.emptyNavigableMap()).floorEntry(moment);
    return version == null ? null : version.getValue().orElse(null);
  }

  /** In the order in which they first came. */
  Stream<K> keys(int moment) {
    return versions.keySet().stream().filter(key -> get(key, moment) != null);
  }

  /** Gives every value that a key has ever had. */
  void forEachVersion(BiConsumer<K, V> action) {
    versions.forEach(
        (key, all) ->
            all.values().forEach(value -> value.ifPresent(one -> action.accept(key, one))));
  }
}
