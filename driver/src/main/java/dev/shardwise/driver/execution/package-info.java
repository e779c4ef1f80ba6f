/**
 * Sends a planned statement, holds back its reply until the plan is validated, and sends another
 * plan if need be. JDBC and {@code client-v2} both go through it.
 */
@NullMarked
package dev.shardwise.driver.execution;

import org.jspecify.annotations.NullMarked;
