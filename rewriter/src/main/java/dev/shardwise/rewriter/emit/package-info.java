/**
 * A chosen plan as changes to the statement's tokens. With {@code restate}, the only place that
 * writes SQL. It decides nothing: start at {@code Emitter}.
 */
@NullMarked
package dev.shardwise.rewriter.emit;

import org.jspecify.annotations.NullMarked;
