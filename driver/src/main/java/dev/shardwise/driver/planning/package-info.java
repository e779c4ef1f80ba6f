/**
 * From a statement's text to the text that is sent: the plan cache, the session, and the reports in
 * warnings, logs and JMX. Only {@link dev.shardwise.driver.planning.StatisticsMXBean} is public
 * API. Of the driver it uses {@code catalog} and {@code config}.
 */
@NullMarked
package dev.shardwise.driver.planning;

import org.jspecify.annotations.NullMarked;
