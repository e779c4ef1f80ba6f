/**
 * Finds the statements in SQL scripts, MyBatis mappers and Java. Each reader makes templates;
 * {@link dev.shardwise.lint.source.Sources} links them across files into queries. Reads no file
 * itself, and knows no catalog.
 */
@NullMarked
package dev.shardwise.lint.source;

import org.jspecify.annotations.NullMarked;
