package dev.shardwise.driver.config;

import dev.shardwise.rewriter.catalog.TableName;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How often the catalog asks the server, and what it may spend. See {@link Option}. */
public record CatalogLimits(
    Duration refresh,
    Duration verifyInterval,
    Duration verifyTimeout,
    long verifyMaxRows,
    @Nullable TableName published) {}
