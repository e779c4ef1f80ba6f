/**
 * Which parts of a table are known to be in place, as immutable values, and the text that says so.
 * It asks no server, and uses nothing else of the driver.
 */
@NullMarked
package dev.shardwise.driver.placement.ledger;

import org.jspecify.annotations.NullMarked;
