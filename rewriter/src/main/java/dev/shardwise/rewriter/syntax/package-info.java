/**
 * Text to tokens, tokens to a skeleton, and the skeleton to a query tree. Knows no catalog, and is
 * the only package that touches JSqlParser. Internal to Shardwise's modules.
 */
@NullMarked
package dev.shardwise.rewriter.syntax;

import org.jspecify.annotations.NullMarked;
