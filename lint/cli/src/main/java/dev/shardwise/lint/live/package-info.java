/** What only a running cluster can tell: where its rows lie, and what has been asked of it. */
@NullMarked
package dev.shardwise.lint.live;

import org.jspecify.annotations.NullMarked;
