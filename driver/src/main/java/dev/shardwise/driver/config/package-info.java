/**
 * URLs and options. {@link dev.shardwise.driver.config.PlannerOptions} is public API; the rest
 * serves the driver. Uses no other package of the driver.
 */
@NullMarked
package dev.shardwise.driver.config;

import org.jspecify.annotations.NullMarked;
