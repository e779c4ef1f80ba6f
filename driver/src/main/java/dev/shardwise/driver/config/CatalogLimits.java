package dev.shardwise.driver.config;

import java.time.Duration;

/** How often the catalog asks the server, and what it may spend. See {@link Option}. */
public record CatalogLimits(
    Duration refresh, Duration verifyInterval, Duration verifyTimeout, long verifyMaxRows) {}
