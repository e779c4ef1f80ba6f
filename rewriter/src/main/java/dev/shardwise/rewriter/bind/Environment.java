package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT inherits from the text around it.
 *
 * @param ctes those of the nearest WITH clause, as are {@code aliases}; {@code parent} has the next
 * @param outer the SELECT in one of whose expressions this one stands
 */
record Environment(
    Text text,
    Map<String, WithItem> ctes,
    Map<String, WithItem> aliases,
    @Nullable Environment parent,
    @Nullable NameBinder outer) {

  static Environment root(Text text) {
    return new Environment(text, Map.of(), Map.of(), null, null);
  }

  Environment under(List<WithItem> items) {
    if (items.isEmpty()) {
      return this;
    }
    Map<String, WithItem> queries = new LinkedHashMap<>();
    Map<String, WithItem> values = new HashMap<>();
    items.forEach(item -> (item.value() == null ? queries : values).putIfAbsent(item.name(), item));
    return new Environment(text, queries, values, this, outer);
  }

  Environment inside(NameBinder select) {
    return new Environment(text, ctes, aliases, parent, select);
  }

  /** The nearest {@code WITH value AS name}, or null. */
  @Nullable WithItem alias(String name) {
    WithItem item = aliases.get(name);
    return item != null || parent == null ? item : parent.alias(name);
  }

  /** Whether any alias of that name is in use. One that is not may be taken out of its WITH. */
  boolean usesAlias(String name) {
    WithItem item = aliases.get(name);
    return (item != null && (item.isUsed() || item.isUsedUnseen()))
        || (parent != null && parent.usesAlias(name));
  }

  /** Whether the value of an alias has that bare name, outside any subquery. */
  boolean hasAliasThatNames(String name) {
    return aliases.values().stream()
            .map(item -> Objects.requireNonNull(item.value()))
            .anyMatch(
                value ->
                    value.has(
                        part ->
                            part instanceof Expr.Name word && word.parts().equals(List.of(name))))
        || (parent != null && parent.hasAliasThatNames(name));
  }

  /** Notes that these tokens, which are not resolved, may name items of WITH. */
  void noteUnseen(Span span) {
    for (Environment at = this; at.parent != null; at = at.parent) {
      for (int token = span.from(); token < span.to(); token++) {
        if (text.tokens().kind(token).isName()) {
          String name = text.tokens().value(token);
          Stream.of(at.ctes.get(name), at.aliases.get(name))
              .filter(Objects::nonNull)
              .filter(item -> !item.usedUnseen)
              .forEach(
                  item -> {
                    item.usedUnseen = true;
                    noteUnseen(item.span());
                  });
        }
      }
    }
  }

  Tokens tokens() {
    return text.tokens();
  }

  String database() {
    return text.database();
  }
}
