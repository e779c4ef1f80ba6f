package dev.shardwise.testkit;

import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL statements with semicolons between them. Files are UTF-8. */
public final class Script {
  private final String name;
  private final String sql;

  /** A statement, and the line of the script on which it starts. */
  record Statement(int line, String sql) {}

  Script(String name, String sql) {
    this.name = name;
    this.sql = sql;
  }

  /** The statements in this text. */
  public static Script of(String sql) {
    return new Script("script", sql);
  }

  /** The statements in this file. */
  public static Script file(Path file) {
    try {
      return new Script(file.toString(), Files.readString(file));
    } catch (IOException e) {
      throw new ClusterException("Cannot read the script " + file + " as UTF-8: " + e, e);
    }
  }

  /** The statements in a resource, named from the root of the class path. */
  public static Script resource(String name) {
    String path = name.startsWith("/") ? name.substring(1) : name;
    try (InputStream in =
        Thread.currentThread().getContextClassLoader().getResourceAsStream(path)) {
      if (in == null) {
        throw new ClusterException("The script " + name + " is not on the class path");
      }
      return new Script(name, new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new ClusterException("Cannot read the script " + name + ": " + e, e);
    }
  }

  List<Statement> statements() {
    List<Statement> statements = new ArrayList<>();
    Lexer scanner = new Lexer(sql);
    int line = 1;
    int counted = 0;
    while (scanner.next() != TokenKind.END) {
      int start = scanner.start();
      int end = start;
      for (; scanner.kind() != TokenKind.END && !scanner.is(";"); scanner.next()) {
        end = scanner.end();
      }
      for (; counted < start; counted++) {
        line += sql.charAt(counted) == '\n' ? 1 : 0;
      }
      if (end > start) {
        statements.add(new Statement(line, sql.substring(start, end)));
      }
    }
    return statements;
  }

  Place place(Statement statement) {
    return new Place(name, statement.line());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Script script && sql.equals(script.sql);
  }

  @Override
  public int hashCode() {
    return sql.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
