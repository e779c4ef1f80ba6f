package dev.shardwise.lint.source;

import dev.shardwise.lint.text.Place;

/**
 * A {@code shardwise:} comment that stands outside the SQL, in the language around it.
 *
 * @param scope the code that it speaks of
 * @param hint what follows {@code shardwise:}
 */
public record Directive(Place comment, Place scope, String hint) {}
