package dev.shardwise.lint.template;

/**
 * One tag of a template.
 *
 * @param argument an expression, a condition, the words after a keyword, or a comment's text
 */
public record Tag(int start, int end, Kind kind, String argument) {
  /** What a tag does to the text. */
  public enum Kind {
    /** Its value stands in its place. */
    EXPRESSION,
    /** Another file's text stands in its place. */
    INCLUDE,
    COMMENT,
    /** Writes nothing, as {@code config()} does. */
    SILENT,
    /** Jinja's {@code set name = value}. */
    ASSIGNMENT,
    IF,
    ELSE_IF,
    ELSE,
    LOOP,
    /** Its body stands in its place, once. */
    BLOCK,
    /** Its body is used elsewhere, as a macro's is. */
    DEFINITION,
    END;

    public boolean opens() {
      return this == IF || this == LOOP || this == BLOCK || this == DEFINITION;
    }
  }
}
