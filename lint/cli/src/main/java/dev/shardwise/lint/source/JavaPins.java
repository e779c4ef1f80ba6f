package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the Java constants that a fix must leave alone. One that is only a piece of a statement,
 * such as a table's name, may also serve code that needs it as it is.
 */
final class JavaPins {
  private final Map<String, List<Contents.Fragment>> pieces;
  private final List<MappedText> pinned = new ArrayList<>();

  /** {@code statements} names the constants that are whole statements. */
  JavaPins(Map<String, List<Contents.Fragment>> fragments, Set<String> statements) {
    this.pieces = new HashMap<>(fragments);
    statements.forEach(pieces::remove);
  }

  /** Pins the pieces that go into a string which is not known to be a statement. */
  void usedBy(Template otherString) {
    Linker linker = new Linker(pieces, otherString);
    if (!linker.used().isEmpty()) {
      pinned.addAll(texts(linker));
    }
  }

  /** Any code may use an exported piece, and only one with a JOIN or IN is surely meant for SQL. */
  void exported(Template piece) {
    List<MappedText> texts = texts(new Linker(pieces, piece));
    if (texts.stream().allMatch(text -> SqlInStrings.joinOrSubquery(text.text()) < 0)) {
      pinned.addAll(texts);
    }
  }

  List<MappedText> pinned() {
    return pinned;
  }

  private static List<MappedText> texts(Linker linker) {
    return Expansion.covering(linker.linked()).stream().map(Expansion::text).toList();
  }
}
