/** Planning for ClickHouse's {@code client-v2}. Nothing else touches the vendor's classes. */
@NullMarked
package dev.shardwise.driver.client;

import org.jspecify.annotations.NullMarked;
