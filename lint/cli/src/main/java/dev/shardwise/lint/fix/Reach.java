package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Known;
import dev.shardwise.rewriter.Options;

/** How far a fix goes. Where one cannot be written, or shown to be right, the next is tried. */
public enum Reach {
  /** The driver's whole rewrite. */
  OPTIMISED,
  /** Only what the statement needs, which copies and moves no condition. */
  PLAIN,
  /** No colocation either, so it stays right whatever conditions are added. */
  WITHOUT_COLOCATION,
  NONE;

  static Reach allowedBy(Known known) {
    return switch (known) {
      case EVERYTHING -> OPTIMISED;
      case CLAUSES -> PLAIN;
      case TABLES -> WITHOUT_COLOCATION;
      case TOO_LITTLE -> NONE;
    };
  }

  Reach next() {
    return switch (this) {
      case OPTIMISED -> PLAIN;
      case PLAIN -> WITHOUT_COLOCATION;
      case WITHOUT_COLOCATION, NONE -> NONE;
    };
  }

  Planning restrict(Planning planning) {
    if (this == OPTIMISED) {
      return planning;
    }
    Planning plain = planning.withoutOptimisations();
    return this == PLAIN ? plain : plain.with(plain.options().withColocate(Options.Colocate.OFF));
  }
}
