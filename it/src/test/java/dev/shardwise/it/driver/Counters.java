package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.driver.planning.StatisticsMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashSet;
import java.util.Set;
import javax.management.JMX;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** Finds the driver's beans in JMX. */
final class Counters {
  private final Set<ObjectName> before = names();

  /** The one bean that has been registered since this object was made. */
  StatisticsMXBean ofNewCatalog() {
    assertThat(added()).hasSize(1);
    return JMX.newMXBeanProxy(
        ManagementFactory.getPlatformMBeanServer(),
        added().iterator().next(),
        StatisticsMXBean.class);
  }

  Set<ObjectName> added() {
    Set<ObjectName> added = new HashSet<>(names());
    added.removeAll(before);
    return added;
  }

  private static Set<ObjectName> names() {
    try {
      return ManagementFactory.getPlatformMBeanServer()
          .queryNames(new ObjectName("dev.shardwise:type=Statistics,*"), null);
    } catch (MalformedObjectNameException e) {
      throw new AssertionError(e);
    }
  }
}
