/**
 * A chosen plan as changes to the statement's tokens: a few edits for a SELECT that keeps its text,
 * and the unparser's text for any other. It decides nothing: start at {@code Emitter}.
 */
@NullMarked
package dev.shardwise.rewriter.emit;

import org.jspecify.annotations.NullMarked;
