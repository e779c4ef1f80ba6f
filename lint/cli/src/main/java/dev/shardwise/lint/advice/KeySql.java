package dev.shardwise.lint.advice;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes sharding keys that put equal values of several tables on one shard. */
final class KeySql {
  private static final Pattern INTEGER = Pattern.compile("U?Int(8|16|32|64)");

  /** A name that reads the same without quotes. Keys are for people to read, too. */
  private static final Pattern BARE =
      Pattern.compile(
          "(?i)(?!(null|true|false|inf|nan|not|case|interval|distinct|all|select|with|from)$)[a-z_][a-z0-9_]*");

  private KeySql() {}

  /** Some columns of one table, which an IN or JOIN matches. */
  record Side(Table table, List<String> columns) {
    String type(int at) {
      return table.column(columns.get(at)).map(Column::type).orElse("");
    }

    String bareType(int at) {
      return type(at)
          .replaceFirst("^LowCardinality\\((.*)\\)$", "$1")
          .replaceFirst("^Nullable\\((.*)\\)$", "$1");
    }

    boolean isNullable(int at) {
      return type(at).contains("Nullable");
    }

    /** A key can be made only of columns that an INSERT gives. */
    boolean isInserted() {
      return Set.copyOf(columns).size() == columns.size()
          && columns.stream()
              .allMatch(
                  name ->
                      table.column(name).filter(c -> c.kind() == Column.Kind.ORDINARY).isPresent());
    }
  }

  /** A hash of that side's columns, as values of the type that all these sides have in common. */
  static String fresh(Side side, List<Side> all) {
    return IntStream.range(0, side.columns().size())
        .mapToObj(
            at -> {
              Set<String> types =
                  all.stream().map(one -> one.bareType(at)).collect(Collectors.toSet());
              String widest =
                  types.stream().allMatch(type -> type.startsWith("U")) ? "UInt64" : "Int64";
              return value(side, at, types.size() == 1 ? side.bareType(at) : widest);
            })
        .collect(Collectors.joining(", ", "cityHash64(", ")"));
  }

  /** The partner's key over that side's columns. The plainest spelling comes first. */
  static List<String> like(String key, Side partner, Side side) {
    List<IntFunction<String>> spellings =
        List.of(
            at ->
                side.isNullable(at) && !partner.isNullable(at)
                    ? notNull(side, at)
                    : name(side.columns().get(at)),
            at -> value(side, at, partner.bareType(at)));
    Tokens tokens = Tokens.of(key);
    return spellings.stream()
        .map(
            spelling -> {
              StringBuilder sql = new StringBuilder();
              int done = 0;
              for (int at = 0; at < tokens.size(); at++) {
                int column =
                    tokens.kind(at).isName() && !tokens.is(at + 1, "(")
                        ? partner.columns().indexOf(tokens.value(at))
                        : -1;
                if (column >= 0) {
                  sql.append(key, done, tokens.start(at)).append(spelling.apply(column));
                  done = tokens.end(at);
                }
              }
              return sql.append(key, done, key.length()).toString();
            })
        .distinct()
        .toList();
  }

  private static String value(Side side, int at, String type) {
    String value = side.isNullable(at) ? notNull(side, at) : name(side.columns().get(at));
    // Beside 0, a signed column may become wider.
    boolean keepsType =
        type.equals(side.bareType(at)) && !(side.isNullable(at) && type.startsWith("Int"));
    return keepsType || !INTEGER.matcher(type).matches()
        ? value
        : "to%s(%s)".formatted(type, value);
  }

  /** The server takes no key that may be NULL. */
  private static String notNull(Side side, int at) {
    return "ifNull(%s, %s)"
        .formatted(name(side.columns().get(at)), side.bareType(at).equals("String") ? "''" : "0");
  }

  private static String name(String column) {
    return BARE.matcher(column).matches() ? column : Quoting.name(column);
  }
}
