/** Plans each query, and turns the decisions into findings, less those that the user accepts. */
@NullMarked
package dev.shardwise.lint.check;

import org.jspecify.annotations.NullMarked;
