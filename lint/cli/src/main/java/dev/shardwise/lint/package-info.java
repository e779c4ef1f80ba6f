/**
 * The command line. {@link dev.shardwise.lint.Main} and {@link dev.shardwise.lint.Terminal} are its
 * whole public API.
 *
 * <p>The other packages are its stages: {@code text} (files and positions), {@code source} (the
 * statements in them), {@code liquibase} (the SQL of changelogs), {@code schema} (a catalog from
 * files), {@code check} (findings), {@code fix}, {@code report}, {@code live} (verify and audit)
 * and {@code command} (options).
 */
@NullMarked
package dev.shardwise.lint;

import org.jspecify.annotations.NullMarked;
