/** Writes the SQL that places a table's rows anew. It only reads from the server. */
@NullMarked
package dev.shardwise.lint.move;

import org.jspecify.annotations.NullMarked;
