/** A catalog without a server: from DDL, migrations and snapshots. */
@NullMarked
package dev.shardwise.lint.schema;

import org.jspecify.annotations.NullMarked;
