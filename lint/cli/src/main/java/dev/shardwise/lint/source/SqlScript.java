package dev.shardwise.lint.source;

import dev.shardwise.lint.liquibase.FormattedSql;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.text.Hints;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a file of many statements. */
public final class SqlScript {
  private static final Pattern END_OF_DATA = Pattern.compile(";[ \\t]*+(?:\\R|\\z)|\\n\\r?\\n");
  private static final Pattern DATA_FORMAT = Pattern.compile("(?i)\\s++(?!values\\b|select\\b)\\w");

  private final SourceFile file;
  private final String text;
  private final int offset;
  private final String sql;
  private final boolean isChangelog;
  private final List<Place> statements = new ArrayList<>();
  private final List<Directive> directives = new ArrayList<>();
  private final List<Unread> unread = new ArrayList<>();

  public SqlScript(SourceFile file) {
    this(file, file.text().substring(file.firstOffset()), file.firstOffset());
  }

  /** {@code text} stands for the part of the file that starts at that offset. */
  SqlScript(SourceFile file, String text, int offset) {
    this.file = file;
    this.isChangelog = FormattedSql.hasHeader(file);
    this.text = text;
    this.offset = offset;
    this.sql = text.replace('\r', '\n');
    for (int from = 0; from < sql.length(); ) {
      from = splitFrom(from);
    }
  }

  /** Each with the comments before it, and without its semicolon. */
  public List<Place> statements() {
    return statements;
  }

  /** A quote or comment that is never closed, and so hides the rest of the file. */
  public List<Unread> unread() {
    return unread;
  }

  List<Directive> directives() {
    return directives;
  }

  Contents contents(ScriptSession start) {
    Contents contents = new Contents();
    contents.directives.addAll(directives);
    contents.unread.addAll(unread);
    ScriptSession session = start;
    for (Place statement : statements) {
      MappedText written = MappedText.of(statement);
      contents.queries.add(
          new Query(statement, new Template.Text(written), Known.EVERYTHING, session, false));
      session = session.after(written.text());
    }
    return contents;
  }

  /**
   * Reads up to the end of the file, of a changeset, or of an INSERT's inline data, and returns
   * that offset.
   */
  private int splitFrom(int base) {
    Lexer scanner = new Lexer(sql, base);
    int start = -1;
    int end = -1;
    boolean insertsData = false;
    while (scanner.nextOrComment() != TokenKind.END) {
      if (scanner.kind() == TokenKind.UNCLOSED) {
        unread.add(
            new Unread(
                place(scanner.start(), scanner.start() + 1),
                "A quote or comment that opens here is never closed, so the rest of the file is not"
                    + " read."));
        return sql.length();
      }
      if (scanner.kind() == TokenKind.COMMENT) {
        if (isChangelog
            && end >= 0
            && FormattedSql.startsChangeset(sql.substring(scanner.start(), scanner.end()))) {
          add(start, end);
          return scanner.start();
        }
        start = start >= 0 || trailsStatement(scanner) ? start : scanner.start();
        end = end < 0 ? end : scanner.end();
      } else if (scanner.is(";")) {
        add(start, end);
        start = -1;
        end = -1;
      } else {
        insertsData = end < 0 ? scanner.is("INSERT") : insertsData && !scanner.is("SELECT");
        start = start < 0 ? scanner.start() : start;
        end = scanner.end();
        if (insertsData && scanner.is("FORMAT") && namesDataFormat(end)) {
          add(start, end);
          Matcher dataEnd = END_OF_DATA.matcher(text);
          return dataEnd.find(end) ? dataEnd.end() : sql.length();
        }
      }
    }
    add(start, end);
    return sql.length();
  }

  private Place place(int start, int end) {
    return new Place(file, offset + start, offset + end);
  }

  private boolean namesDataFormat(int from) {
    return DATA_FORMAT.matcher(sql).region(from, sql.length()).lookingAt();
  }

  private void add(int start, int end) {
    if (end >= 0) {
      statements.add(place(start, end));
    }
  }

  /** A comment on the line where a statement ends belongs to that statement, not to the next. */
  private boolean trailsStatement(Lexer comment) {
    if (statements.isEmpty()) {
      return false;
    }
    Place last = statements.get(statements.size() - 1);
    if (last.endLine() != file.line(offset + comment.start())) {
      return false;
    }
    String hint = Hints.in(sql, comment.start(), comment.end());
    if (hint != null) {
      directives.add(new Directive(place(comment.start(), comment.end()), last, hint));
    }
    return true;
  }
}
