package dev.shardwise.driver.spring;

import dev.shardwise.driver.metrics.ShardwiseMetrics;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/** Offers the meters as a bean, which Spring Boot binds to each of its registries. */
@AutoConfiguration
@ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
public final class ShardwiseMetricsAutoConfiguration {
  /** Called by Spring Boot. */
  public ShardwiseMetricsAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  ShardwiseMetrics shardwiseMetrics() {
    return new ShardwiseMetrics();
  }
}
