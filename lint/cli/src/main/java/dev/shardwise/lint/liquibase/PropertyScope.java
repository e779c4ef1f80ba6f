package dev.shardwise.lint.liquibase;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.Workspace;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The properties that one changelog sees. The first global value of a name holds; where there is
 * none, the last local one, of this file or of those that include it. Letter case does not count.
 */
final class PropertyScope {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}]*+)}");

  /** Values that hold placeholders could grow without bound, or hold themselves. */
  private static final int MAX_NESTED = 100;

  private final Map<String, String> global;
  private final Map<String, String> local = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable PropertyScope outer;

  /** The macros come first, as Liquibase's own parameters do. */
  PropertyScope(Map<String, String> macros) {
    this.global = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    this.global.putAll(macros);
    this.outer = null;
  }

  PropertyScope(PropertyScope outer) {
    this.global = outer.global;
    this.outer = outer;
  }

  Map<String, String> global() {
    return global;
  }

  void define(String name, String value, boolean isGlobal) {
    if (isGlobal) {
      global.putIfAbsent(name, value);
    } else {
      local.put(name, value);
    }
  }

  /** A placeholder with no value stays. */
  MappedText expand(MappedText text, Place cause) {
    return text.substitute(PLACEHOLDER, new Expansion(cause)::ofWritten);
  }

  String expand(String text, Place cause) {
    return expand(MappedText.added(text, cause), cause).text();
  }

  private @Nullable String localValue(String name) {
    return local.containsKey(name) || outer == null ? local.get(name) : outer.localValue(name);
  }

  private final class Expansion {
    private final Place cause;
    private int nested;
    private long length;

    Expansion(Place cause) {
      this.cause = cause;
    }

    @Nullable String ofWritten(Matcher placeholder) {
      nested = 0;
      return valueOf(placeholder.group(1).strip());
    }

    private @Nullable String valueOf(String name) {
      String value = global.containsKey(name) ? global.get(name) : localValue(name);
      if (value == null) {
        return null;
      }
      length += value.length();
      if (nested++ > MAX_NESTED || length > Workspace.MAX_BYTES) {
        throw new InputException(
            "%s: the property %s refers to itself, or is past the limit of %s references or %s MiB"
                .formatted(cause, name, MAX_NESTED, Workspace.MAX_BYTES >> 20));
      }
      return PLACEHOLDER
          .matcher(value)
          .replaceAll(
              inner -> {
                String found = valueOf(inner.group(1).strip());
                return Matcher.quoteReplacement(found == null ? inner.group() : found);
              });
    }
  }
}
