/**
 * Puts an exchange wherever an operator's input does not lie as it requires, with a reason against
 * each strategy that would be better. Start at {@code ExchangePlanner}. Writes no text.
 */
@NullMarked
package dev.shardwise.rewriter.distribute;

import org.jspecify.annotations.NullMarked;
