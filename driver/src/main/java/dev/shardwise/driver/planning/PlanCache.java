package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.text.Tokens;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Plans by their text, and by their shape. Bounded by bytes. Thread-safe. */
final class PlanCache {
  /** A longer text is rarely sent twice, and would push out many that are. */
  private static final int LONGEST_TEXT = 64 * 1024;

  /** Estimates, for the text, its rewrite, and the tokens that a plan keeps. */
  private static final int BYTES_A_CHARACTER = 4;

  private static final int BYTES_A_SHAPE_CHARACTER = 16;
  private static final int BYTES_A_DECISION = 1_000;
  private static final int BYTES_A_PLAN = 3_000;

  /** The cause may have been one statement's values, or a moment's lack of memory. */
  private static final Duration FALLBACK_FOR = Duration.ofMinutes(30);

  private static final int FALLBACK_CHARACTERS = 2 << 20;

  private record Key(PlanInputs context, String text) {}

  private record Entry(CachedPlan cached, int bytes) {}

  private final Cache<Key, Entry> byText;
  private final Cache<Key, Entry> byShape;
  private final Cache<Key, Fallback> fallbacks =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(FALLBACK_FOR)
          .maximumWeight(FALLBACK_CHARACTERS)
          .<Key, Fallback>weigher((key, unused) -> key.text().length())
          .build();
  private final AtomicLong epoch = new AtomicLong();
  private final LongAdder textHits = new LongAdder();
  private final LongAdder shapeHits = new LongAdder();
  private final LongAdder misses = new LongAdder();

  /** Told of each statement that was planned anew. */
  interface Listener {
    void planned(String shape, Plan plan);
  }

  PlanCache(long maxBytes) {
    // Apart, so that a stream of new literals cannot push out the shapes that serve it.
    byText = bounded(maxBytes / 2);
    byShape = bounded(maxBytes / 2);
  }

  /** The plan for a statement that {@link Rewriter#mayNeedPlanning}. */
  CachedPlan plan(String sql, PlanInputs context, Catalog catalog, long epoch, Listener listener) {
    Key textKey = sql.length() > LONGEST_TEXT ? null : new Key(context, sql);
    Entry seen = textKey == null ? null : byText.getIfPresent(textKey);
    if (seen != null && seen.cached().answers().stillHold(catalog, epoch)) {
      textHits.increment();
      return seen.cached();
    }
    if (sql.length() > Rewriter.MAX_LENGTH) {
      CachedPlan tooLong =
          fresh(
              (rewriter, c) -> rewriter.plan(sql, c, context.session()),
              new Key(context, ""),
              catalog,
              epoch);
      listener.planned("(a very long statement)", tooLong.plan());
      return tooLong;
    }
    Tokens text = Tokens.of(sql);
    Key shapeKey = new Key(context, text.shape());
    CachedPlan cached = reuse(byShape.getIfPresent(shapeKey), text, catalog, epoch);
    if (cached == null) {
      cached =
          fresh(
              (rewriter, c) -> rewriter.plan(text, c, context.session()), shapeKey, catalog, epoch);
      byShape.put(shapeKey, entry(cached, sql, shapeKey.text()));
      listener.planned(shapeKey.text(), cached.plan());
    }
    if (textKey != null) {
      byText.put(textKey, entry(cached, sql, shapeKey.text()));
    }
    return cached;
  }

  /** From now on, and for a while, statements of this shape get that plan at once. */
  void fallBack(String sql, PlanInputs context, Fallback fallback) {
    fallbacks.put(new Key(context, Tokens.of(sql).shape()), fallback);
    epoch.incrementAndGet();
  }

  /** Grows whenever a plan has been withdrawn. */
  long epoch() {
    return epoch.get();
  }

  long textHits() {
    return textHits.sum();
  }

  long shapeHits() {
    return shapeHits.sum();
  }

  long misses() {
    return misses.sum();
  }

  long bytes() {
    return bytes(byText) + bytes(byShape);
  }

  private @Nullable CachedPlan reuse(
      @Nullable Entry entry, Tokens text, Catalog catalog, long epoch) {
    if (entry == null || !entry.cached().answers().stillHold(catalog, epoch)) {
      return null;
    }
    CachedPlan model = entry.cached();
    Plan plan = model.plan().reuseFor(text).orElse(null);
    if (plan == null) {
      return null;
    }
    shapeHits.increment();
    return new CachedPlan(plan, model.outcome(), model.context(), model.answers());
  }

  private CachedPlan fresh(
      BiFunction<Rewriter, Catalog, Plan> planning, Key shape, Catalog catalog, long epoch) {
    PlanInputs context = shape.context();
    misses.increment();
    Answers.Recorder recorder = new Answers.Recorder(catalog, epoch);
    Optional<Fallback> fallback =
        recorder.restsOn(() -> Optional.ofNullable(fallbacks.getIfPresent(shape)));
    Options options = fallback.map(one -> one.of(context.options())).orElse(context.options());
    Plan plan = planning.apply(new Rewriter(options), recorder);
    return new CachedPlan(plan, Outcome.of(plan), context, recorder.answers());
  }

  private static Entry entry(CachedPlan cached, String sql, String shape) {
    Outcome outcome = cached.outcome();
    long bytes =
        BYTES_A_PLAN
            + (long) BYTES_A_CHARACTER * sql.length()
            + (long) BYTES_A_SHAPE_CHARACTER * shape.length()
            + (long) BYTES_A_DECISION
                * (outcome.colocated()
                    + outcome.shuffled()
                    + outcome.broadcast()
                    + outcome.gathered())
            + cached.answers().bytes();
    return new Entry(cached, (int) Math.min(bytes, Integer.MAX_VALUE));
  }

  private static long bytes(Cache<Key, Entry> cache) {
    cache.cleanUp();
    return cache.policy().eviction().orElseThrow().weightedSize().orElseThrow();
  }

  private static Cache<Key, Entry> bounded(long maxBytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(maxBytes)
        .<Key, Entry>weigher((key, entry) -> entry.bytes())
        .build();
  }
}
