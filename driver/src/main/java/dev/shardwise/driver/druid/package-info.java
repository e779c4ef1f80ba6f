/** Loaded only by Alibaba Druid, as services. Nothing else touches Druid. */
@NullMarked
package dev.shardwise.driver.druid;

import org.jspecify.annotations.NullMarked;
