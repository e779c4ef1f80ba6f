/**
 * Which nodes hold which rows: the checks of placement, of copies and of keys that lie apart. Of
 * the driver it uses {@code lookup}, {@code schema} and {@code config}.
 */
@NullMarked
package dev.shardwise.driver.placement;

import org.jspecify.annotations.NullMarked;
