/** The report formats. Each writes text to a writer, and escapes what it takes from the user. */
@NullMarked
package dev.shardwise.lint.report;

import org.jspecify.annotations.NullMarked;
