/** What {@code bin/demo} runs. It uses the test kit's public API and JDBC, as any user would. */
@NullMarked
package dev.shardwise.demo;

import org.jspecify.annotations.NullMarked;
