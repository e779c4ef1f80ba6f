package dev.shardwise.driver.spring;

import dev.shardwise.driver.ShardwiseDriver;
import dev.shardwise.driver.config.Address;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/**
 * Names the driver class for a Shardwise URL. Spring Boot knows drivers by a fixed list of URL
 * prefixes, and would otherwise refuse to start, or keep the vendor class that was configured.
 */
public final class DriverClassInitializer
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {

  /** Each property that names a driver class, and the one that holds its URL. */
  private static final Map<String, String> URL_OF_DRIVER =
      Map.of(
          "spring.datasource.driver-class-name", "spring.datasource.url",
          "spring.datasource.hikari.driver-class-name", "spring.datasource.url",
          "spring.flyway.driver-class-name", "spring.flyway.url",
          "spring.liquibase.driver-class-name", "spring.liquibase.url");

  /** Called by Spring Boot. */
  public DriverClassInitializer() {}

  @Override
  public void initialize(ConfigurableApplicationContext context) {
    ConfigurableEnvironment environment = context.getEnvironment();
    environment.getPropertySources().addFirst(new DriverClass(environment));
  }

  /** Answers when it is asked, since sources that hold the URL may be added later. */
  private static final class DriverClass extends PropertySource<Object> {
    private final ConfigurableEnvironment environment;

    DriverClass(ConfigurableEnvironment environment) {
      super("shardwise");
      this.environment = environment;
    }

    @Override
    public @Nullable Object getProperty(String property) {
      String urlProperty = URL_OF_DRIVER.get(property);
      return urlProperty != null && Address.isShardwiseUrl(environment.getProperty(urlProperty, ""))
          ? ShardwiseDriver.class.getName()
          : null;
    }
  }
}
