/**
 * Rules that give a SELECT another form, with the same result on one node, one to a file. The new
 * text is bound and planned from the start, so no rule here needs to know of shards. {@code
 * Restaters} lists them.
 */
@NullMarked
package dev.shardwise.rewriter.restate;

import org.jspecify.annotations.NullMarked;
