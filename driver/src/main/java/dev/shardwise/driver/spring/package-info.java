/** Loaded only by Spring Boot, through {@code spring.factories}. Nothing else touches Spring. */
@NullMarked
package dev.shardwise.driver.spring;

import org.jspecify.annotations.NullMarked;
