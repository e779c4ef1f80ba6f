/**
 * What holds for the whole statement that is being planned: its tree, the options, sizes and the
 * user's limits.
 */
@NullMarked
package dev.shardwise.rewriter.context;

import org.jspecify.annotations.NullMarked;
