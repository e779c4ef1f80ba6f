/**
 * Turns bound SELECTs into the relational tree: aliases and SQL functions are written out, stars
 * and positions resolved, and USING becomes equalities. A query of which anything is left over is
 * opaque.
 */
@NullMarked
package dev.shardwise.rewriter.translate;

import org.jspecify.annotations.NullMarked;
