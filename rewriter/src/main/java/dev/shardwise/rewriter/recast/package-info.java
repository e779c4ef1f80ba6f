/**
 * Rules that give a tree another form, with the same result on one node. One to a file. They come
 * before the exchanges, so none knows of shards, and none sees text. {@code Recaster} lists them.
 */
@NullMarked
package dev.shardwise.rewriter.recast;

import org.jspecify.annotations.NullMarked;
