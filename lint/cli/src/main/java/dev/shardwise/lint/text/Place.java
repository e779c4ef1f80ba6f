package dev.shardwise.lint.text;

/** The characters of a file from {@code start} up to {@code end}. */
public record Place(SourceFile file, int start, int end) {
  public static Place at(SourceFile file, int offset) {
    return new Place(file, offset, offset);
  }

  public int line() {
    return file.line(start);
  }

  public int column() {
    return file.column(start);
  }

  public int endLine() {
    return file.line(end);
  }

  public int endColumn() {
    return file.column(end);
  }

  /** As compilers write it: {@code file:line:column}. */
  @Override
  public String toString() {
    return file.name() + ":" + line() + ":" + column();
  }
}
