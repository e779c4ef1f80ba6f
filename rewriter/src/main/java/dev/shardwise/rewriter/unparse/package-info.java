/**
 * Writes a tree as SQL, with names of its own for tables and columns, and gives the result its
 * labels back at the top. It decides nothing: start at {@code Unparser}.
 */
@NullMarked
package dev.shardwise.rewriter.unparse;

import org.jspecify.annotations.NullMarked;
