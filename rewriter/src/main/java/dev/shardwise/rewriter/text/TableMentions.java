package dev.shardwise.rewriter.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Finds where a query names its tables, by its tokens alone. */
final class TableMentions {
  /** After one of these, a comma no longer joins tables. */
  private static final List<String> AFTER_FROM =
      List.of(
          "SELECT PREWHERE WHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT SETTINGS WITH".split(" "));

  private enum Place {
    /** No SELECT yet in these brackets, so FROM belongs to a call such as EXTRACT. */
    EXPRESSION,
    SELECT,
    FROM
  }

  private TableMentions() {}

  static List<Span> in(Tokens text) {
    List<Span> names = new ArrayList<>();
    Deque<Place> outer = new ArrayDeque<>();
    Place place = Place.EXPRESSION;
    for (int at = 0; at < text.size(); at++) {
      boolean tableFollows = isKeyword(text, at, "IN");
      if (text.is(at, "(") || text.is(at, "[")) {
        outer.push(place);
        place = Place.EXPRESSION;
      } else if (text.is(at, ")") || text.is(at, "]")) {
        place = outer.isEmpty() ? place : outer.pop();
      } else if (isKeyword(text, at, "JOIN")) {
        tableFollows = !text.is(at - 1, "ARRAY");
        place = tableFollows ? Place.FROM : Place.SELECT;
      } else if (isKeyword(text, at, "FROM")) {
        tableFollows = place == Place.SELECT && !text.is(at - 1, "DISTINCT");
        place = tableFollows ? Place.FROM : place;
      } else if (text.is(at, ",")) {
        tableFollows = place == Place.FROM;
      } else if (isKeyword(text, at, "SELECT") || (place == Place.FROM && endsFrom(text, at))) {
        place = Place.SELECT;
      }
      if (tableFollows && text.kind(at + 1).isName()) {
        names.add(new Span(at + 1, text.is(at + 2, ".") ? at + 4 : at + 2));
      }
    }
    return names;
  }

  private static boolean endsFrom(Tokens text, int at) {
    return AFTER_FROM.stream().anyMatch(word -> isKeyword(text, at, word));
  }

  private static boolean isKeyword(Tokens text, int at, String word) {
    return text.is(at, word)
        && !text.is(at + 1, ".")
        && Stream.of(".", "AS").noneMatch(before -> text.is(at - 1, before));
  }
}
