/**
 * Finds the SQL that a Liquibase changelog runs, in its order. Knows nothing of ClickHouse's DDL.
 */
@NullMarked
package dev.shardwise.lint.liquibase;

import org.jspecify.annotations.NullMarked;
