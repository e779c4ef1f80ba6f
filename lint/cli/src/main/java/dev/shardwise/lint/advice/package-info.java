/** Prices a workload under other sharding keys, with the planner's own cost model. */
@NullMarked
package dev.shardwise.lint.advice;

import org.jspecify.annotations.NullMarked;
