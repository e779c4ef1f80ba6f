package dev.shardwise.rewriter.bind;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name stands for, when it is no alias. */
public sealed interface Referent
    permits InputColumn, Referent.Member, Referent.UsingKey, Referent.Other {
  /** A subcolumn, such as {@code point.x}. */
  record Member(InputColumn column, List<String> path) implements Referent {}

  /** The one column that USING makes of two, in the join at that index. */
  record UsingKey(String name, int join) implements Referent {}

  /** What is no table's column, or is not known to be. */
  enum Other implements Referent {
    ARRAY_ELEMENT,
    LAMBDA_PARAMETER,
    UNKNOWN
  }

  /** The column that it is, or is part of; otherwise null. */
  default @Nullable InputColumn stored() {
    return this instanceof InputColumn column
        ? column
        : this instanceof Member member ? member.column() : null;
  }
}
