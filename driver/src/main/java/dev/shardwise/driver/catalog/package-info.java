/**
 * What one user knows about one server, put together from {@code schema}, {@code placement}, {@code
 * statistics} and {@code validation}. {@link dev.shardwise.driver.catalog.LiveCatalog}, {@link
 * dev.shardwise.driver.catalog.ShardRows} and {@link dev.shardwise.driver.catalog.CatalogException}
 * are public API; the rest serves the driver.
 */
@NullMarked
package dev.shardwise.driver.catalog;

import org.jspecify.annotations.NullMarked;
