/**
 * What each name in a statement means, resolved as ClickHouse resolves it. Reads the syntax tree
 * and the catalog, and decides nothing. Where a name could mean two things, it claims neither.
 */
@NullMarked
package dev.shardwise.rewriter.scope;

import org.jspecify.annotations.NullMarked;
