package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Plan;
import java.util.Map;
import java.util.Optional;

/**
 * The plans for the variants of one query.
 *
 * @param unread a variant that cannot be parsed, and holds text that is in no variant that can
 */
public record Plans(Map<Variant, Plan> read, Optional<Map.Entry<Variant, Plan>> unread) {}
