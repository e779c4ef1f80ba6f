/**
 * Which parts of a table are known to be in place, as immutable values, and the SQL and the text
 * that say so. It asks no server, and uses nothing else of the driver.
 */
@NullMarked
package dev.shardwise.driver.ledger;

import org.jspecify.annotations.NullMarked;
