/** The commands and their options. The only package that knows picocli, or prints. */
@NullMarked
package dev.shardwise.lint.command;

import org.jspecify.annotations.NullMarked;
