package dev.shardwise.lint.live;

import dev.shardwise.rewriter.QueryMark;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one statement that the driver rewrote and marked, beside those that it did not.
 *
 * @param without null if the log has no run of the statement as it was written
 */
public record Comparison(LoggedShape with, @Nullable LoggedShape without) {
  private record Key(String fingerprint, String database) {}

  /** One for each marked statement. Those that save the most time come first. */
  public static List<Comparison> of(List<LoggedShape> shapes) {
    Map<Key, LoggedShape> with = new HashMap<>();
    for (LoggedShape shape : shapes) {
      if (!shape.mark().isEmpty()) {
        with.merge(new Key(shape.mark(), shape.session().database()), shape, LoggedShape::plus);
      }
    }
    Map<Key, LoggedShape> without = new HashMap<>();
    for (LoggedShape shape : with.isEmpty() ? List.<LoggedShape>of() : shapes) {
      if (!shape.isRewrite()) {
        Key key = new Key(QueryMark.fingerprint(shape.sample()), shape.session().database());
        without.merge(key, shape, LoggedShape::plus);
      }
    }
    return with.entrySet().stream()
        .map(marked -> new Comparison(marked.getValue(), without.get(marked.getKey())))
        .sorted(
            Comparator.comparing((Comparison one) -> one.without == null)
                .thenComparingDouble(one -> -one.savedMillis())
                .thenComparingLong(one -> -one.with.finished())
                .thenComparing(Comparison::shape))
        .toList();
  }

  /** As it was written, where the log has that. */
  String shape() {
    return (without == null ? with : without).shape();
  }

  public Stream<LoggedShape> sides() {
    return without == null ? Stream.of(with) : Stream.of(with, without);
  }

  private double savedMillis() {
    if (without == null || without.finished() == 0) {
      return 0;
    }
    double before = (double) without.finishedMillis() / without.finished();
    return before * with.finished() - with.finishedMillis();
  }
}
