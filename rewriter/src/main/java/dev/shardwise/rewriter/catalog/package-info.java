/** What the planner knows about a cluster: plain values, and the interface that serves them. */
@NullMarked
package dev.shardwise.rewriter.catalog;

import org.jspecify.annotations.NullMarked;
