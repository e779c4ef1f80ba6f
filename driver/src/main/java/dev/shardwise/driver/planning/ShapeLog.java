package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each shape of query once, and again only when its plan changes. */
final class ShapeLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.shardwise.plans");
  private static final int REMEMBERED = 20_000;

  private final Cache<Long, Boolean> logged =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED).build();

  void planned(String shape, Plan plan, boolean applied) {
    if (plan.decisions().isEmpty() || !LOG.isWarnEnabled()) {
      return;
    }
    List<Decision> decisions = Reports.noteworthy(plan);
    // What was mended needs nobody's attention.
    boolean open =
        decisions.stream()
            .anyMatch(
                d -> !d.safe() || (Reports.isFinding(d) && (!applied || !Reports.rewrites(d))));
    if (decisions.isEmpty() || !(open || LOG.isInfoEnabled())) {
      return;
    }
    List<?> gist = decisions.stream().map(d -> List.of(d.strategy(), d.rule())).toList();
    if (isNew(shape, List.of(gist, applied))) {
      String lines =
          decisions.stream()
              .map(decision -> "\n  " + Reports.describe(decision, "", applied))
              .collect(Collectors.joining());
      if (open) {
        LOG.warn("{}{}", Reports.shortened(shape), lines);
      } else {
        LOG.info("{}{}", Reports.shortened(shape), lines);
      }
    }
  }

  void failed(String sql, Throwable fault) {
    String shape = shapeOf(sql);
    if (isNew(shape, fault.getClass())) {
      LOG.warn("{}\n  Not planned. {}", Reports.shortened(shape), Reports.describe(fault));
      LOG.debug("The cause", fault);
    }
  }

  void retried(String sql, SQLException rejected) {
    String shape = shapeOf(sql);
    if (isNew(shape, rejected.getErrorCode())) {
      LOG.warn("{}\n  {}", Reports.shortened(shape), Reports.retried(rejected));
    }
  }

  void unproven(String sql) {
    String shape = shapeOf(sql);
    if (isNew(shape, Reports.UNPROVEN)) {
      LOG.warn("{}\n  {}", Reports.shortened(shape), Reports.UNPROVEN);
    }
  }

  private boolean isNew(String shape, Object event) {
    long key = ((long) shape.hashCode() << 32) ^ (31L * event.hashCode() + shape.length());
    return logged.asMap().putIfAbsent(key, true) == null;
  }

  private static String shapeOf(String sql) {
    return Tokens.of(sql.substring(0, Math.min(sql.length(), 64 * 1024))).shape();
  }
}
