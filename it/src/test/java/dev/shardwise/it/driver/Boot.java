package dev.shardwise.it.driver;

import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Spring Boot application that has nothing but its properties. */
@EnableAutoConfiguration
class Boot {
  static ConfigurableApplicationContext run(String... properties) {
    return new SpringApplicationBuilder(Boot.class)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false)
        .properties("spring.flyway.enabled=false")
        .properties(properties)
        .run();
  }
}
