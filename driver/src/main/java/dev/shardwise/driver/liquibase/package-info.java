/** Loaded only by Liquibase, as a service. Nothing else touches Liquibase. */
@NullMarked
package dev.shardwise.driver.liquibase;

import org.jspecify.annotations.NullMarked;
