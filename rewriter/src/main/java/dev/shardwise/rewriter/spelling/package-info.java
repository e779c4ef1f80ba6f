/**
 * Whether a planned SELECT can be written as edits to the user's text, and how its names must then
 * be spelled. The rules ask here, so that they need not look at text.
 */
@NullMarked
package dev.shardwise.rewriter.spelling;

import org.jspecify.annotations.NullMarked;
