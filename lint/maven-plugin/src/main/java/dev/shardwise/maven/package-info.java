/** The Maven plugin. It runs the command line in Maven's process, so the two cannot disagree. */
@NullMarked
package dev.shardwise.maven;

import org.jspecify.annotations.NullMarked;
