/**
 * The relational tree, and the properties that its nodes derive. Start at {@code Rel}. The same
 * nodes serve a query as it is meant and as it is planned. Holds no SQL text, and chooses nothing.
 */
@NullMarked
package dev.shardwise.rewriter.rel;

import org.jspecify.annotations.NullMarked;
