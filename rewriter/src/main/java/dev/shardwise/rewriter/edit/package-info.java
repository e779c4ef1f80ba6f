/**
 * Changes to tokens, and the edits to the original text that they come to. Knows nothing of plans.
 * A change names tokens, not offsets, so it serves every statement of the same shape.
 */
@NullMarked
package dev.shardwise.rewriter.edit;

import org.jspecify.annotations.NullMarked;
