package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What MyBatis strips from, and then adds to, the ends of a body that is not blank. */
record Trimming(
    Place place, String prefix, List<String> leading, String suffix, List<String> trailing) {

  static Trimming where(Place place) {
    List<String> operators =
        Stream.of("AND", "OR")
            .flatMap(word -> Stream.of(" ", "\n", "\r", "\t").map(space -> word + space))
            .toList();
    return new Trimming(place, "WHERE", operators, "", List.of());
  }

  static Trimming set(Place place) {
    return new Trimming(place, "SET", List.of(","), "", List.of(","));
  }

  MappedText apply(MappedText body) {
    String text = body.text();
    if (text.isBlank()) {
      return MappedText.EMPTY;
    }
    int start = text.length() - text.stripLeading().length();
    int end = text.stripTrailing().length();
    int from = start + matched(leading, word -> startsAt(text, start, word));
    int to =
        end - matched(trailing, word -> startsAt(text, end - word.strip().length(), word.strip()));
    return MappedText.join(
        List.of(
            MappedText.added(prefix + " ", place),
            body.slice(from, Math.max(from, to)),
            MappedText.added(" " + suffix, place)));
  }

  private static int matched(List<String> words, Predicate<String> present) {
    return words.stream().filter(present).findFirst().orElse("").strip().length();
  }

  private static boolean startsAt(String text, int offset, String word) {
    return text.regionMatches(true, offset, word, 0, word.length());
  }
}
