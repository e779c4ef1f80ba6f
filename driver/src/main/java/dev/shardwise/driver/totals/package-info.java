/** What all connections of this class loader have done, for meters. Touches nothing else. */
@NullMarked
package dev.shardwise.driver.totals;

import org.jspecify.annotations.NullMarked;
