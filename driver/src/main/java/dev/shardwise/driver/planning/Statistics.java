package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.SharedCatalog;
import dev.shardwise.driver.totals.Total;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.LongAdder;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The counters, and their place in JMX. */
final class Statistics implements StatisticsMXBean {
  private static final Logger LOG = LoggerFactory.getLogger(Statistics.class);

  private final LongAdder statements = new LongAdder();
  private final LongAdder rewritten = new LongAdder();
  private final LongAdder colocated = new LongAdder();
  private final LongAdder shuffled = new LongAdder();
  private final LongAdder broadcast = new LongAdder();
  private final LongAdder gathered = new LongAdder();
  private final LongAdder unsafe = new LongAdder();
  private final LongAdder faults = new LongAdder();
  private final LongAdder retries = new LongAdder();
  private final PlanCache plans;
  private final SharedCatalog catalog;
  private final String name;

  Statistics(String server, PlanCache plans, SharedCatalog catalog) {
    this.plans = plans;
    this.catalog = catalog;
    // The id tells users of one server apart, also across class loaders.
    this.name =
        "dev.shardwise:type=Statistics,server=%s,id=%08x"
            .formatted(ObjectName.quote(server), System.identityHashCode(catalog));
  }

  void count(Planned planned) {
    statements.increment();
    if (planned.basis() instanceof Planned.ByPlan byPlan) {
      count(byPlan.cached().outcome());
      return;
    }
    Total.KEPT.add(1);
    if (planned.basis() instanceof Planned.Unplanned) {
      faults.increment();
      Total.FAULTS.add(1);
    }
  }

  private void count(Outcome outcome) {
    rewritten.add(outcome.rewritten() ? 1 : 0);
    colocated.add(outcome.colocated());
    shuffled.add(outcome.shuffled());
    broadcast.add(outcome.broadcast());
    gathered.add(outcome.gathered());
    outcome.strategy().add(1);
    Total.PARTIALS_AVOIDED.add(outcome.partialsAvoided());
    if (!outcome.safe()) {
      unsafe.increment();
      Total.UNSAFE.add(1);
    }
  }

  void countRetry() {
    retries.increment();
    Total.SECOND_PLANS.add(1);
  }

  void register() {
    try {
      ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(name));
    } catch (JMException | RuntimeException e) {
      LOG.warn("The counters could not be registered with JMX", e);
    }
  }

  void unregister() {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(name));
    } catch (JMException | RuntimeException e) {
      LOG.debug("The counters could not be removed from JMX", e);
    }
  }

  @Override
  public long getStatements() {
    return statements.sum();
  }

  @Override
  public long getRewritten() {
    return rewritten.sum();
  }

  @Override
  public long getColocated() {
    return colocated.sum();
  }

  @Override
  public long getShuffled() {
    return shuffled.sum();
  }

  @Override
  public long getBroadcast() {
    return broadcast.sum();
  }

  @Override
  public long getGathered() {
    return gathered.sum();
  }

  @Override
  public long getUnsafe() {
    return unsafe.sum();
  }

  @Override
  public long getFaults() {
    return faults.sum();
  }

  @Override
  public long getRetries() {
    return retries.sum();
  }

  @Override
  public long getTextHits() {
    return plans.textHits();
  }

  @Override
  public long getShapeHits() {
    return plans.shapeHits();
  }

  @Override
  public long getPlansMade() {
    return plans.misses();
  }

  @Override
  public long getPlanCacheBytes() {
    return plans.bytes();
  }

  @Override
  public long getLookups() {
    return catalog.lookupCount();
  }

  @Override
  public long getValidations() {
    return catalog.validationCount();
  }

  @Override
  public long getPlacementChecks() {
    return catalog.placementCheckCount();
  }
}
