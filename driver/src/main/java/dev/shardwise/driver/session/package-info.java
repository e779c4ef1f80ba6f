/**
 * The settings, roles and temporary tables of a connection. Of the driver it uses {@code lookup}
 * and {@code config}.
 */
@NullMarked
package dev.shardwise.driver.session;

import org.jspecify.annotations.NullMarked;
