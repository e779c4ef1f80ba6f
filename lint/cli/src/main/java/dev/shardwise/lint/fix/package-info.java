/** Carries the planner's edits back to the user's source. Writes no file. */
@NullMarked
package dev.shardwise.lint.fix;

import org.jspecify.annotations.NullMarked;
