/** The user's files, and the way from a piece of SQL back to them. Knows nothing about SQL. */
@NullMarked
package dev.shardwise.lint.text;

import org.jspecify.annotations.NullMarked;
