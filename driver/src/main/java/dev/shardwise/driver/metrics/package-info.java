/** The meters. Nothing else touches Micrometer, which is optional. */
@NullMarked
package dev.shardwise.driver.metrics;

import org.jspecify.annotations.NullMarked;
