package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.dialect.NameRules;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names and labels under the analyzer that is the default since 24.3. */
final class TreeScope extends Scope {
  TreeScope(
      List<Entry> entries, List<Join> joins, AliasNames aliases, Tokens tokens, NameRules rules) {
    super(entries, joins, aliases, tokens, rules);
  }

  @Override
  @Nullable Meaning resolve(List<String> parts, int visible) {
    Meaning found = null;
    Entry owner = null;
    for (int at = 0; at < visible; at++) {
      Entry entry = entries.get(at);
      Meaning here = resolveIn(at, parts, visible);
      if (here == null) {
        continue;
      }
      if (found == null || owner == null) {
        found = here;
        owner = entry;
      } else if (using(at - 1).contains(nameOf(here.referent()))) {
        found = new Meaning(new Referent.UsingKey(nameOf(here.referent()), at - 1), join(parts));
      } else if (entry.read() != null && entry.read().equals(owner.read())) {
        boolean rightWins = prefersRight(owner, entry, parts.get(0));
        found = (rightWins ? here : found).asTie();
        owner = rightWins ? entry : owner;
      } else if (entries.size() == 2 && rules().leftWinsTies()) {
        found = found.asTie();
      } else {
        return Meaning.UNKNOWN;
      }
    }
    return parts.size() == 1 && seesUnknownColumns(visible) ? amongUnknown(parts, found) : found;
  }

  /**
   * In {@code t AS a JOIN t}, the side without an alias wins a name that does not say {@code a}.
   */
  private static boolean prefersRight(Entry left, Entry right, String word) {
    return word.equals(right.alias())
        || (left.alias() != null && right.alias() == null && !word.equals(left.alias()));
  }

  private @Nullable Meaning resolveIn(int at, List<String> parts, int visible) {
    Entry entry = entries.get(at);
    for (int skip = 0; skip < parts.size() && skip <= 2; skip++) {
      Referent referent =
          skip == 0 || entry.answersTo(parts.subList(0, skip)) ? find(entry, parts, skip) : null;
      if (referent != null) {
        int from = 0;
        while (from < skip && !needsQualifier(at, parts.subList(from + 1, parts.size()), visible)) {
          from++;
        }
        return new Meaning(referent, join(parts.subList(from, parts.size())));
      }
    }
    return null;
  }

  /** A label loses qualifiers from the left, for as long as the rest could mean nothing else. */
  private boolean needsQualifier(int at, List<String> rest, int visible) {
    boolean keyOfRightJoin =
        at == 0
            && visible > 1
            && joins.get(0).kind() == Join.Kind.RIGHT
            && using(0).contains(join(rest));
    return keyOfRightJoin || couldMeanAnother(at, rest);
  }

  private boolean couldMeanAnother(int at, List<String> name) {
    if (isAlias(name.get(0)) && !aliases.ofArrayJoin().contains(name.get(0))) {
      return true;
    }
    if (at == 0 && entries.size() == 2 && rules().leftWinsTies()) {
      return false;
    }
    for (int other = 0; other < entries.size(); other++) {
      Entry entry = entries.get(other);
      if (other != at
          && (entry.has(name.get(0))
              || (name.size() > 1 && (entry.has(join(name)) || entry.answersTo(name.subList(0, 1))))
              || (name.size() > 2 && entry.answersTo(name.subList(0, 2))))) {
        return true;
      }
    }
    return false;
  }

  @Override
  @Nullable List<Meaning> columnsOf(Expr.Star star) {
    List<Meaning> all = new ArrayList<>();
    List<String> qualifier = star.qualifier();
    int matched = 0;
    for (int at = 0; at < entries.size(); at++) {
      Entry entry = entries.get(at);
      if (!qualifier.isEmpty() && !isNamedBy(entry, qualifier)) {
        continue;
      }
      matched++;
      List<Column> columns = visibleTo(entry, star.pattern() != null);
      if (columns == null) {
        return null;
      }
      List<String> keys = at == 0 || !qualifier.isEmpty() ? List.of() : using(at - 1);
      all.removeIf(column -> keys.contains(nameOf(column.referent())));
      for (int key = 0; key < keys.size(); key++) {
        all.add(key, new Meaning(new Referent.UsingKey(keys.get(key), at - 1), keys.get(key)));
      }
      for (Column column : columns) {
        if (!keys.contains(column.name())) {
          all.add(new Meaning(new InputColumn(entry.input(), column.name()), label(at, column)));
        }
      }
    }
    return matched == 0 || (matched > 1 && !qualifier.isEmpty()) ? null : all;
  }

  /** Before a star, an alias outranks a table's name. */
  private boolean isNamedBy(Entry entry, List<String> qualifier) {
    boolean isAlias =
        qualifier.size() == 1
            && entries.stream().anyMatch(any -> qualifier.get(0).equals(any.alias()));
    return isAlias ? qualifier.get(0).equals(entry.alias()) : entry.answersTo(qualifier);
  }

  /**
   * A star's label gains qualifiers, for as long as it could mean something else. Here, unlike for
   * a written name, that includes an alias of ARRAY JOIN.
   */
  private String label(int at, Column column) {
    Entry entry = entries.get(at);
    List<String> name = new ArrayList<>(Arrays.asList(column.name().split("\\.", -1)));
    Stream.of(entry.qualifier(), entry.alias() == null ? entry.database() : null)
        .filter(Objects::nonNull)
        .takeWhile(word -> isAlias(name.get(0)) || couldMeanAnother(at, name))
        .forEachOrdered(word -> name.add(0, word));
    return join(name);
  }

  @Override
  boolean exceptsAll() {
    return true;
  }
}
