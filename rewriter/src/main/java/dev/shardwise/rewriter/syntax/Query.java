package dev.shardwise.rewriter.syntax;

import java.util.List;

/** One SELECT, or several under UNION, INTERSECT or EXCEPT, however they are bracketed. */
public record Query(List<Select> selects) {}
