package dev.shardwise.rewriter.edit;

import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** New text, built from fixed words and from copies of tokens. */
public final class Sql {
  /** A part of the text. */
  sealed interface Part {}

  record Words(String text) implements Part {}

  /**
   * A copy, with changes of its own.
   *
   * @param source null for the statement itself
   */
  record Copied(@Nullable Tokens source, Span span, List<Change> changes) implements Part {}

  private final List<Part> parts = new ArrayList<>(2);

  public static Sql of(String words) {
    return new Sql().add(words);
  }

  public Sql add(String words) {
    parts.add(new Words(words));
    return this;
  }

  public Sql add(Sql more) {
    parts.addAll(more.parts);
    return this;
  }

  public Sql bracketed(Sql inside) {
    return add("(").add(inside).add(")");
  }

  public Sql name(String name) {
    return add(Quoting.name(name));
  }

  /** A name with its qualifiers. */
  public Sql path(List<String> names) {
    return add(names.stream().map(Quoting::name).collect(Collectors.joining(".")));
  }

  /** A comma-separated list. */
  public Sql names(List<String> names) {
    return add(names.stream().map(Quoting::name).collect(Collectors.joining(", ")));
  }

  /** Tokens of another text, or with null of the statement, with these changes inside them. */
  public Sql copy(@Nullable Tokens source, Span span, List<Change> changes) {
    parts.add(new Copied(source, span, Editor.inTextOrder(changes)));
    return this;
  }

  public Sql joined(String separator, List<Sql> items) {
    for (int i = 0; i < items.size(); i++) {
      (i == 0 ? this : add(separator)).add(items.get(i));
    }
    return this;
  }

  /** Adds the keyword and then the conditions joined by AND, or nothing if there are none. */
  public Sql conditions(String keyword, List<Sql> conditions) {
    return conditions.isEmpty() ? this : add(" " + keyword + " ").joined(" AND ", conditions);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Sql sql && parts.equals(sql.parts);
  }

  @Override
  public int hashCode() {
    return parts.hashCode();
  }

  List<Part> parts() {
    return parts;
  }
}
