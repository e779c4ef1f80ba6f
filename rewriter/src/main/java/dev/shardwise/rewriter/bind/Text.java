package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.text.Tokens;

/**
 * The SQL that something is written in.
 *
 * @param own whether it is the statement itself, and not the definition of a view or function
 * @param database what a bare table name in it belongs to
 */
public record Text(Tokens tokens, boolean own, String database) {}
