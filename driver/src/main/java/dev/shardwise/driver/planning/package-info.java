/**
 * From a statement's text to the text that is sent: the plan cache, second plans, and the reports
 * in warnings, logs and JMX. Only {@link dev.shardwise.driver.planning.StatisticsMXBean} is public
 * API.
 */
@NullMarked
package dev.shardwise.driver.planning;

import org.jspecify.annotations.NullMarked;
