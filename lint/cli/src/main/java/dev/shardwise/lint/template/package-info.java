/** The syntax of Jinja and Go templates. Runs none, and knows no file or catalog. */
@NullMarked
package dev.shardwise.lint.template;

import org.jspecify.annotations.NullMarked;
