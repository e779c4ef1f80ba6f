/**
 * The definitions, clusters and view rights that one user sees on the initiator. Of the driver it
 * uses {@code lookup}, {@code session} and {@code config}.
 */
@NullMarked
package dev.shardwise.driver.schema;

import org.jspecify.annotations.NullMarked;
