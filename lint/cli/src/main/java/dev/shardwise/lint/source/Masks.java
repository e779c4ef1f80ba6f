package dev.shardwise.lint.source;

import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Hides the placeholders of frameworks from the planner. Each is overwritten by text of the same
 * length, so that offsets stay as they are: a parameter by {@code ?}, and spliced text by whatever
 * fits the grammar at that place.
 */
public final class Masks {
  private static final Pattern LONE_CARRIAGE_RETURN = Pattern.compile("\r(?!\n)");
  private static final Set<String> BEFORE_VALUE =
      Set.of(
          "=", "==", "!=", "<>", "<", ">", "<=", ">=", "IN", "LIKE", "BETWEEN", "LIMIT", "OFFSET");
  private static final Set<String> BEFORE_OPERAND =
      Set.of(
          "SELECT",
          "DISTINCT",
          "FROM",
          "JOIN",
          "ON",
          "USING",
          "WHERE",
          "PREWHERE",
          "HAVING",
          "BY",
          "AND",
          "OR",
          "NOT",
          "AS",
          "WITH",
          "CASE",
          "WHEN",
          "THEN",
          "ELSE",
          "INTERVAL",
          "INTO",
          "TABLE",
          "UPDATE",
          "SETTINGS",
          "FORMAT",
          "SAMPLE",
          "CLUSTER");
  private static final Set<String> FIRST_WORDS = Set.of("SELECT", "WITH", "INSERT", "CREATE");
  private static final Set<String> JOIN_WORDS =
      Set.of(
          "JOIN", "GLOBAL", "LEFT", "RIGHT", "INNER", "FULL", "OUTER", "ANY", "ALL", "ASOF", "SEMI",
          "ANTI");

  private final String written;
  private final char[] masked;
  private final NavigableMap<Integer, Integer> parameters = new TreeMap<>();
  private final NavigableMap<Integer, Integer> splices = new TreeMap<>();
  private final String sql;
  private Known known = Known.EVERYTHING;
  private boolean positional;

  public Masks(String written, Placeholders placeholders) {
    this.written = written;
    this.masked = LONE_CARRIAGE_RETURN.matcher(written).replaceAll("\n").toCharArray();
    placeholders.in(written).forEach(this::mask);
    if (written.indexOf(':') >= 0 || written.indexOf('?') >= 0 || written.contains("%(")) {
      maskNamedParameters();
    }
    if (!splices.isEmpty()) {
      fitSplices();
    }
    this.sql = new String(masked);
  }

  /** The text for the planner. */
  public String sql() {
    return sql;
  }

  public Known known() {
    return known;
  }

  /** Whether some parameter is bound by its position, and so must be neither moved nor copied. */
  public boolean hasPositionalParameter() {
    return positional;
  }

  /** Moves an offset that follows a masking {@code ?} to the end of what that stands for. */
  public int snap(int offset) {
    Map.Entry<Integer, Integer> parameter = parameters.lowerEntry(offset);
    return parameter == null ? offset : Math.max(offset, parameter.getValue());
  }

  /** Whether text is spliced in anywhere in the range. */
  public boolean isSpliced(int from, int to) {
    Map.Entry<Integer, Integer> splice = splices.lowerEntry(to);
    return splice != null && splice.getValue() > from;
  }

  /** Puts the placeholders back into a message that quotes their masks. */
  public String unmask(String message) {
    String result = message;
    for (Map.Entry<Integer, Integer> splice : splices.entrySet()) {
      String mask = sql.substring(splice.getKey(), splice.getValue());
      if (mask.startsWith("__") && mask.length() > 2) {
        result = result.replace(mask, written.substring(splice.getKey(), splice.getValue()));
      }
    }
    return result;
  }

  private void mask(Placeholders.Found found) {
    if (found.isParameter()) {
      maskParameter(found.start(), found.end());
      return;
    }
    splices.put(found.start(), found.end());
    for (int at = found.start(); at < found.end(); at++) {
      boolean keep = at > found.start() + 1 && Character.isLetterOrDigit(masked[at]);
      masked[at] = keep ? masked[at] : '_';
    }
  }

  private void maskNamedParameters() {
    Tokens tokens = Tokens.of(new String(masked));
    for (int at = 0; at < tokens.size(); at++) {
      boolean touchesNext = tokens.end(at) == tokens.start(at + 1);
      if (isPythonParameter(tokens, at)) {
        maskParameter(tokens.start(at), tokens.end(at + 4));
      } else if (tokens.is(at, "%") && touchesNext && tokens.is(at + 1, "%")) {
        // Beside such parameters, that is how the operator is written.
        masked[tokens.start(at)] = ' ';
      } else if (tokens.is(at, "?") && touchesNext && tokens.kind(at + 1) == TokenKind.NUMBER) {
        positional = true;
        if (!endsOperand(tokens, at - 1)) {
          maskParameter(tokens.start(at), tokens.end(at + 1));
        }
      } else if (tokens.is(at, "?")) {
        positional |= !parameters.containsKey(tokens.start(at));
      } else if (tokens.is(at, ":")
          && touchesNext
          && tokens.kind(at + 1) == TokenKind.WORD
          && !endsOperand(tokens, at - 1)) {
        int last = at + 1;
        while (tokens.is(last + 1, ".") && tokens.kind(last + 2) == TokenKind.WORD) {
          last += 2;
        }
        maskParameter(tokens.start(at), tokens.end(last));
      }
    }
  }

  /** Whether {@code %(name)s} starts here. */
  private static boolean isPythonParameter(Tokens tokens, int at) {
    return tokens.is(at, "%")
        && tokens.kind(at + 2) == TokenKind.WORD
        && tokens
            .text(new Span(at, Math.min(at + 5, tokens.size())))
            .equals("%(" + tokens.value(at + 2) + ")s");
  }

  private void maskParameter(int start, int end) {
    parameters.put(start, end);
    Arrays.fill(masked, start, end, ' ');
    masked[start] = '?';
  }

  private void fitSplices() {
    known = Known.CLAUSES;
    Tokens tokens = Tokens.of(new String(masked));
    int sortOrder = sortOrder(tokens);
    int header = header(tokens);
    for (int at = 0; at < tokens.size(); at++) {
      int start = tokens.start(at);
      int end = tokens.end(at);
      if (!tokens.kind(at).isName() || !isSpliced(start, end)) {
        continue;
      }
      boolean whole = splices.getOrDefault(start, -1) == end && !tokens.is(at + 1, ".");
      boolean inList = tokens.is(at - 1, "(") && tokens.is(at - 2, "IN");
      if (whole && (inList || BEFORE_VALUE.contains(keyword(tokens, at - 1)))) {
        maskParameter(start, end);
        continue;
      }
      known = known.least(at > sortOrder ? Known.CLAUSES : Known.TABLES);
      if (whole && (at < header || endsOperand(tokens, at - 1))) {
        Arrays.fill(masked, start, end, ' ');
        if (JOIN_WORDS.contains(keyword(tokens, at + 1))) {
          known = Known.TOO_LITTLE;
        }
      }
    }
  }

  /** How many splices stand before the first word of a whole statement. */
  private int header(Tokens tokens) {
    int at = 0;
    while (at < tokens.size() && isSpliced(tokens.start(at), tokens.end(at))) {
      at++;
    }
    return FIRST_WORDS.contains(keyword(tokens, at)) ? at : 0;
  }

  /** Where the statement's last, outermost ORDER BY starts, or its end. */
  private static int sortOrder(Tokens tokens) {
    int found = tokens.size();
    for (int at = 0; at < tokens.size(); at = tokens.closer(at) + 1) {
      if (tokens.is(at, "ORDER") && tokens.is(at + 1, "BY")) {
        found = at;
      } else if (tokens.is(at, "SELECT")) {
        found = tokens.size();
      }
    }
    return found;
  }

  /** The token in upper case if it may be a keyword or a symbol, else the empty string. */
  private static String keyword(Tokens tokens, int at) {
    boolean bare = tokens.kind(at) == TokenKind.WORD && !tokens.is(at - 1, ".");
    return bare || tokens.kind(at) == TokenKind.SYMBOL
        ? tokens.value(at).toUpperCase(Locale.ROOT)
        : "";
  }

  private static boolean endsOperand(Tokens tokens, int at) {
    TokenKind kind = tokens.kind(at);
    if (kind == TokenKind.SYMBOL) {
      return tokens.is(at, ")") || tokens.is(at, "]");
    }
    String word = kind == TokenKind.WORD ? tokens.value(at).toUpperCase(Locale.ROOT) : "";
    return kind != TokenKind.END && !BEFORE_OPERAND.contains(word) && !BEFORE_VALUE.contains(word);
  }
}
