package dev.shardwise.rewriter.scope;

import dev.shardwise.rewriter.catalog.Column;

/** A column of one table of a FROM clause. Its type is empty where it is not known. */
public record ColumnRef(Input input, Column column) {}
