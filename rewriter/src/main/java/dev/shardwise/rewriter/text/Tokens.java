package dev.shardwise.rewriter.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tokens of a text, by index. Past either end stands an empty {@link TokenKind#END}. */
public final class Tokens {
  private final String sql;
  private final List<String> hints;
  private final @Nullable BitSet literalsRead;
  private TokenKind[] kinds;
  private String[] symbols;
  private int[] starts;
  private int[] ends;
  private int[] closers;
  private int size;
  private int depth;
  private int unbalanced = -1;

  private Tokens(Tokens read) {
    this.sql = read.sql;
    this.hints = read.hints;
    this.kinds = read.kinds;
    this.symbols = read.symbols;
    this.starts = read.starts;
    this.ends = read.ends;
    this.closers = read.closers;
    this.size = read.size;
    this.depth = read.depth;
    this.unbalanced = read.unbalanced;
    this.literalsRead = new BitSet();
  }

  private Tokens(String sql) {
    this.sql = sql;
    this.hints = new ArrayList<>(0);
    this.literalsRead = null;
    // A long text is mostly literals, and may have few tokens.
    int expected = Math.min(8 + sql.length() / 3, 512);
    this.kinds = new TokenKind[expected];
    this.symbols = new String[expected];
    this.starts = new int[expected];
    this.ends = new int[expected];
    this.closers = new int[expected];
  }

  /** Never throws: what is not closed shows as {@link TokenKind#UNCLOSED}. */
  public static Tokens of(String sql) {
    Tokens tokens = new Tokens(sql);
    tokens.scan();
    tokens.matchBrackets();
    return tokens;
  }

  /**
   * The same tokens, for one thread, noting each literal that {@link #value} or {@link #text} gives
   * out. What is made of them holds for any text of this shape that has those literals.
   */
  public Tokens notingLiterals() {
    return new Tokens(this);
  }

  /** The tokens that {@link #notingLiterals} has noted so far, each with its text. */
  public Map<Span, String> literalsRead() {
    Map<Span, String> read = new HashMap<>();
    if (literalsRead != null) {
      literalsRead.stream()
          .forEach(token -> read.put(Span.of(token), sql.substring(starts[token], ends[token])));
    }
    return read;
  }

  private void noteRead(int token) {
    if (literalsRead != null && kind(token).isLiteral()) {
      literalsRead.set(token);
    }
  }

  public String sql() {
    return sql;
  }

  public int size() {
    return size;
  }

  public TokenKind kind(int token) {
    return token >= 0 && token < size ? kinds[token] : TokenKind.END;
  }

  /** The offset of the token's first character. */
  public int start(int token) {
    return token < size ? starts[token] : sql.length();
  }

  /** The offset after the token's last character. */
  public int end(int token) {
    return token < size ? ends[token] : sql.length();
  }

  /** The token in upper case if it is a query keyword or a symbol, else the empty string. */
  public String symbol(int token) {
    return token >= 0 && token < size ? symbols[token] : "";
  }

  /** Whether the token is this word, in any letter case, or this symbol. */
  public boolean is(int token, String text) {
    return token >= 0
        && token < size
        && ends[token] - starts[token] == text.length()
        && sql.regionMatches(true, starts[token], text, 0, text.length());
  }

  /** The token without its quotes and escapes. */
  public String value(int token) {
    noteRead(token);
    TokenKind kind = kind(token);
    return kind == TokenKind.STRING || kind == TokenKind.QUOTED_NAME
        ? Quoting.unquote(sql, starts[token], ends[token])
        : token < 0 ? "" : sql.substring(start(token), end(token));
  }

  /** The original text of these tokens, with the comments between them. */
  public String text(Span span) {
    for (int token = span.from(); token < span.to(); token++) {
      noteRead(token);
    }
    return span.length() <= 0 ? "" : sql.substring(start(span.from()), end(span.to() - 1));
  }

  /** The bracket that closes this one ({@link #size} if none does), or else the token itself. */
  public int closer(int token) {
    return token >= 0 && token < size ? closers[token] : token;
  }

  /** The comma-separated parts between this bracket and its closer. */
  public List<Span> arguments(int opener) {
    List<Span> parts = new ArrayList<>();
    int from = opener + 1;
    int to = closer(opener);
    for (int at = from; at < to; at = closer(at) + 1) {
      if (symbols[at].equals(",")) {
        parts.add(new Span(from, at));
        from = at + 1;
      }
    }
    if (from < to) {
      parts.add(new Span(from, to));
    }
    return parts;
  }

  /**
   * An argument that names a cluster, database or table: a string, a name (which may hold hyphens)
   * or {@code currentDatabase()}. Null for any other expression.
   */
  public @Nullable String constant(Span span, String currentDatabase) {
    int first = span.from();
    if (span.length() == 1) {
      return kind(first).isName() || kind(first) == TokenKind.STRING ? value(first) : null;
    }
    if (span.length() == 3 && is(first, "currentDatabase") && is(first + 1, "(")) {
      return currentDatabase;
    }
    StringBuilder hyphenated = new StringBuilder();
    for (int at = first; at < span.to(); at++) {
      if (kind(at) != TokenKind.WORD && kind(at) != TokenKind.NUMBER && !is(at, "-")) {
        return null;
      }
      hyphenated.append(value(at));
    }
    return hyphenated.toString();
  }

  /** What follows {@code shardwise:} in each comment that starts so. */
  public List<String> hints() {
    return hints;
  }

  /**
   * The tokens, a space between each two, with {@code 0}, {@code ''} or {@code (..)} for literals.
   */
  public String shape() {
    StringBuilder shape = new StringBuilder(Math.min(sql.length(), size * 8) + size);
    for (int at = 0; at < size; at++) {
      if (at > 0 && !symbols[at].equals(".") && !symbols[at - 1].equals(".")) {
        shape.append(' ');
      }
      switch (kinds[at]) {
        case NUMBER -> shape.append('0');
        case STRING -> shape.append("''");
        case LITERAL_LIST -> shape.append("(..)");
        case UNCLOSED -> shape.append('\'');
        default -> shape.append(sql, starts[at], ends[at]);
      }
    }
    return shape.toString();
  }

  /**
   * Each {@code name} or {@code database.name} that stands where a query reads a table: in FROM, or
   * after IN. No name is resolved, so it may be that of a CTE, a table function or an array.
   */
  public List<Span> tableNames() {
    return TableMentions.in(this);
  }

  /** How deep brackets nest. */
  public int depth() {
    return depth;
  }

  /** The first bracket that has no partner, or -1. */
  public int unbalanced() {
    return unbalanced;
  }

  private void scan() {
    Lexer lexer = new Lexer(sql);
    while (lexer.nextOrComment() != TokenKind.END) {
      int start = lexer.start();
      if (lexer.kind() == TokenKind.COMMENT) {
        String hint = Hints.in(sql, start, lexer.end());
        if (hint != null) {
          hints.add(hint);
        }
      } else if (!symbol(size - 1).equals("IN") || !(lexer.is("(") || lexer.is("["))) {
        add(lexer.kind(), start, lexer.end());
      } else if (skipsLiteralList(lexer)) {
        add(TokenKind.LITERAL_LIST, start, lexer.end());
      } else {
        lexer.rewindTo(start + 1);
        add(TokenKind.SYMBOL, start, start + 1);
      }
    }
  }

  /** Makes a list of any length one token, so that it costs no memory and has one shape. */
  private static boolean skipsLiteralList(Lexer lexer) {
    int open = 1;
    while (open > 0) {
      TokenKind kind = lexer.next();
      if (lexer.is("(") || lexer.is("[")) {
        open++;
      } else if (lexer.is(")") || lexer.is("]")) {
        open--;
      } else if (!(kind.isLiteral() || lexer.is(",") || lexer.is("-") || lexer.is("NULL"))) {
        return false;
      }
    }
    return true;
  }

  private void add(TokenKind kind, int start, int end) {
    if (size == kinds.length) {
      kinds = Arrays.copyOf(kinds, size * 2);
      symbols = Arrays.copyOf(symbols, size * 2);
      starts = Arrays.copyOf(starts, size * 2);
      ends = Arrays.copyOf(ends, size * 2);
      closers = Arrays.copyOf(closers, size * 2);
    }
    // A word after a dot is always a name.
    boolean fixed =
        kind == TokenKind.SYMBOL
            || kind == TokenKind.QUESTION_MARK
            || (kind == TokenKind.WORD && !symbol(size - 1).equals("."));
    kinds[size] = kind;
    symbols[size] = fixed ? Symbols.find(sql, start, end) : "";
    starts[size] = start;
    ends[size] = end;
    closers[size] = size;
    size++;
  }

  /** While a bracket is open, its slot in {@code closers} links to the bracket around it. */
  private void matchBrackets() {
    int open = -1;
    int level = 0;
    for (int at = 0; at < size; at++) {
      char c = kinds[at] == TokenKind.SYMBOL ? sql.charAt(starts[at]) : ' ';
      int closes = ")]}".indexOf(c);
      if (c == '(' || c == '[' || c == '{') {
        closers[at] = open;
        open = at;
        depth = Math.max(depth, ++level);
      } else if (closes >= 0 && open >= 0 && sql.charAt(starts[open]) == "([{".charAt(closes)) {
        int outer = closers[open];
        closers[open] = at;
        open = outer;
        level--;
      } else if (closes >= 0 && unbalanced < 0) {
        unbalanced = at;
      }
    }
    while (open >= 0) {
      int outer = closers[open];
      closers[open] = size;
      unbalanced = open;
      open = outer;
    }
  }

  /** The names that are not those of functions, such as the columns of an expression. */
  public Set<String> bareNames() {
    return IntStream.range(0, size())
        .filter(at -> kind(at).isName() && !is(at + 1, "("))
        .mapToObj(this::value)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
