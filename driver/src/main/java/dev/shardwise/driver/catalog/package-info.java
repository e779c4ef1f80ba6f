/**
 * What the server says about its tables, its clusters and the placement of rows. {@link
 * dev.shardwise.driver.catalog.LiveCatalog}, {@link dev.shardwise.driver.catalog.ShardRows} and
 * {@link dev.shardwise.driver.catalog.CatalogException} are public API; the rest serves the driver.
 * Of the driver it uses only {@code config} and {@code ledger}. The driver's threads all belong to
 * this package.
 */
@NullMarked
package dev.shardwise.driver.catalog;

import org.jspecify.annotations.NullMarked;
