package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.dialect.NameRules;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Names and labels under the old analyzer, which turns several joins into nested subqueries. */
final class TextScope extends Scope {
  TextScope(
      List<Entry> entries, List<Join> joins, AliasNames aliases, Tokens tokens, NameRules rules) {
    super(entries, joins, aliases, tokens, rules);
  }

  /** Inside a label, an ALIAS column of the first table is written out. */
  @Override
  @Nullable Meaning resolve(List<String> parts, int visible) {
    Meaning found = lookUp(parts, visible);
    Columns first = entries.isEmpty() || entries.size() > 2 ? null : entries.get(0).columns();
    if (found == null
        || first == null
        || !(found.referent() instanceof InputColumn column)
        || !column.input().equals(entries.get(0).input())
        || first.all().stream()
            .noneMatch(
                one -> one.kind() == Column.Kind.ALIAS && one.name().equals(column.name()))) {
      return found;
    }
    AliasColumn alias = AliasColumn.of(column);
    String inside = alias == null ? null : alias.label();
    return new Meaning(
        column, found.label(), Objects.requireNonNullElse(inside, Meaning.NO_LABEL), found.tied());
  }

  private @Nullable Meaning lookUp(List<String> parts, int visible) {
    for (int skip = Math.min(parts.size() - 1, 2); skip > 0; skip--) {
      int at = tableNamed(parts.subList(0, skip));
      Referent referent = at < 0 ? null : find(entries.get(at), parts, skip);
      if (referent != null) {
        return qualified(at, referent, parts, join(parts.subList(skip, parts.size())));
      }
    }
    Meaning found = null;
    for (int at = 0; at < visible; at++) {
      Referent referent = find(entries.get(at), parts, 0);
      if (referent != null && found == null) {
        found = new Meaning(referent, join(parts));
      } else if (referent != null && found != null && using(at - 1).contains(join(parts))) {
        found = new Meaning(new Referent.UsingKey(join(parts), at - 1), join(parts));
      } else if (referent != null && found != null) {
        found = entries.size() == 2 ? found.asTie() : Meaning.UNKNOWN;
      }
    }
    return parts.size() == 1 && seesUnknownColumns(visible) ? amongUnknown(parts, found) : found;
  }

  /** An alias outranks a table's name, and that the name of a table with an alias. -1 for a tie. */
  private int tableNamed(List<String> words) {
    int best = -1;
    int bestRank = 0;
    for (int at = 0; at < entries.size(); at++) {
      Entry entry = entries.get(at);
      boolean isAlias = words.size() == 1 && words.get(0).equals(entry.alias());
      int rank = isAlias ? 3 : !entry.answersTo(words) ? 0 : entry.alias() == null ? 2 : 1;
      if (rank >= bestRank && rank > 0) {
        best = rank == bestRank ? -1 : at;
        bestRank = rank;
      }
    }
    return best;
  }

  /** Before a star, the first table that answers to the name wins. */
  private int firstNamed(List<String> words) {
    return IntStream.range(0, entries.size())
        .filter(at -> entries.get(at).answersTo(words))
        .findFirst()
        .orElse(-1);
  }

  private Meaning qualified(int at, Referent referent, List<String> parts, String name) {
    String longName = entries.get(at).qualifier() + "." + name;
    if (entries.size() <= 2) {
      return new Meaning(referent, at > 0 && entries.get(0).has(name) ? longName : name);
    }
    boolean clashes = owners(name) > 1 || isAlias(name);
    return new Meaning(referent, join(parts), clashes ? "--" + longName : name, false);
  }

  @Override
  @Nullable List<Meaning> columnsOf(Expr.Star star) {
    List<Meaning> all = new ArrayList<>();
    boolean whole = star.qualifier().isEmpty();
    int named =
        whole
            ? 0
            : entries.size() > 2 ? tableNamed(star.qualifier()) : firstNamed(star.qualifier());
    if (named < 0 || entries.isEmpty()) {
      return null;
    }
    for (int at = named; at < (whole ? entries.size() : named + 1); at++) {
      Entry entry = entries.get(at);
      List<Column> columns = visibleTo(entry, false);
      if (columns == null) {
        return null;
      }
      for (Column column : columns) {
        String name = column.name();
        if (!whole || at == 0 || entries.size() > 2 || !using(0).contains(name)) {
          List<String> parts =
              entry.qualifier() == null ? List.of(name) : List.of(entry.qualifier(), name);
          all.add(qualified(at, new InputColumn(entry.input(), name), parts, name));
        }
      }
    }
    return all;
  }

  @Override
  boolean exceptsAll() {
    return false;
  }
}
