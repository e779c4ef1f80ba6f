/** Loaded only by Flyway, as a plugin. Nothing else touches Flyway. */
@NullMarked
package dev.shardwise.driver.flyway;

import org.jspecify.annotations.NullMarked;
