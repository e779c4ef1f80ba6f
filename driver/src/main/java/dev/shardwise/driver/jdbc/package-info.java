/**
 * The {@code java.sql} wrappers. The {@code Forwarding} classes hold no logic. Of the driver it
 * uses {@code planning}, and {@code catalog} to read a connection's database. None is public API.
 */
@NullMarked
package dev.shardwise.driver.jdbc;

import org.jspecify.annotations.NullMarked;
