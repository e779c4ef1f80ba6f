/**
 * Rules that turn the plan of one SELECT, with its exchanges, into a faster one with the same rows.
 * One to a file, and none sees text. Sizes choose among plans, and never make one right. {@code
 * Rules} lists them.
 */
@NullMarked
package dev.shardwise.rewriter.optimise;

import org.jspecify.annotations.NullMarked;
