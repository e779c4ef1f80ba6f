package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.text.OwnNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives each name of a SELECT the qualifier or alias that keeps its meaning and label, as the
 * {@link Scope} that a plan leaves behind sees them. It tries nothing else: what that does not cure
 * is for the unparser.
 */
final class Renamer {

  private final Rearrangement tables;
  private final BoundSelect select;
  private final Scope before;
  private final Scope after;
  private final Map<String, Referent> labels;
  private final Map<String, InputColumn> copied = new LinkedHashMap<>();
  private final IdentityHashMap<Scalar, Naming.Spelling> names = new IdentityHashMap<>(2);
  private final IdentityHashMap<Scalar, List<Naming.Spelling>> stars = new IdentityHashMap<>(0);

  /** The labels are the aliases that the SELECT gets. */
  private Renamer(Rearrangement tables, Map<String, Referent> labels) {
    this.tables = tables;
    this.select = tables.select;
    this.before = tables.before;
    this.after = tables.scope(labels.keySet());
    this.labels = new HashMap<>(labels);
  }

  static @Nullable Naming of(
      BoundSelect select, List<Input> order, Map<Input, Substitute> substitutes) {
    if (order.equals(select.inputs()) && Rearrangement.changesNoName(select, substitutes)) {
      return Naming.UNCHANGED;
    }
    Rearrangement tables = new Rearrangement(select, order, substitutes);
    Renamer plain = new Renamer(tables, Map.of());
    if (!plain.respellAll()) {
      return null;
    }
    if (plain.labels.isEmpty()) {
      return plain.naming();
    }
    // The new aliases are names too, which the others must be kept from.
    Renamer labelled = new Renamer(tables, plain.labels);
    return labelled.respellAll() && labelled.labels.size() == plain.labels.size()
        ? labelled.naming()
        : null;
  }

  private Naming naming() {
    Map<Input, Map<String, String>> copies = new HashMap<>(0);
    copied.forEach(
        (label, column) ->
            copies
                .computeIfAbsent(column.input(), unused -> new LinkedHashMap<>())
                .put(label, column.name()));
    Set<String> hidden = Set.copyOf(tables.aliases.values());
    return new Naming(tables.aliases, tables.listed, copies, tables.setApart, names, stars, hidden);
  }

  /** A copy is one more column for a star, so beside one every star is written out. */
  private boolean respellAll() {
    return keepsUsing()
        && select.references().stream().allMatch(this::respell)
        && select.stars().stream().allMatch(star -> keeps(star) || writeOut(star))
        && (copied.isEmpty() || select.stars().stream().allMatch(this::writeOut));
  }

  private boolean keepsUsing() {
    for (int join = 0; join < select.joins().size() && !tables.reordered; join++) {
      if (!before.using(join).equals(after.using(join))) {
        return false;
      }
      for (String key : before.using(join)) {
        if (!isSame(
            before.resolve(List.of(key), join + 1), after.resolve(List.of(key), join + 1))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isSame(Scope.@Nullable Meaning one, Scope.@Nullable Meaning other) {
    return (one == null || other == null)
        ? Objects.equals(one, other)
        : one.referent().equals(other.referent());
  }

  private boolean respell(Scalar.Reference name) {
    Scope.Meaning meaning = name.meaning();
    List<String> written = name.written().parts();
    boolean inPrewhere =
        name.select().written().clauses().prewhereSpan().contains(name.written().span());
    if (inPrewhere && tables.listed.containsKey(select.prewhere().table())) {
      // It moves into the subquery, where the table keeps its name.
      return true;
    }
    // In another order, ON is written anew.
    int visible = tables.reordered ? select.inputs().size() : name.visible();
    Scope.Meaning now = (inPrewhere ? after.inPrewhere() : after).resolve(written, visible);
    if (isElementByAlias(name)) {
      return now == null || now.referent() != Referent.Other.UNKNOWN || isSame(meaning, now);
    }
    boolean captured =
        labels.containsKey(Scope.join(written)) && (written.size() == 1 || !before.rules().tree());
    if (meaning == null || meaning.referent() == Referent.Other.UNKNOWN) {
      return !captured && isSame(meaning, now) && !tables.losesQualifier(written);
    }
    Labels.Showing showing = select.labels().showing(name);
    if (now != null && !captured && !isUnsure(now, written) && fits(now, meaning, showing)) {
      return true;
    }
    Naming.Spelling spelling = name.fixed() ? null : spell(meaning, showing, visible);
    if (spelling == null || mayBeCapturedInside(name, spelling)) {
      return false;
    }
    names.put(name, spelling);
    return true;
  }

  /** In a correlated subquery, a bare name means that subquery's own column first. */
  private boolean mayBeCapturedInside(Scalar.Reference name, Naming.Spelling spelling) {
    return spelling.parts().size() == 1
        && !spelling.parts().get(0).startsWith(OwnNames.PREFIX)
        && Stream.concat(
                select.subqueries().stream().map(Scalar::written),
                select.memberships().stream().map(Membership::operand))
            .anyMatch(subquery -> subquery.span().contains(name.written().span()));
  }

  /** The new analyzer refuses such a name if it fits two tables, and otherwise ignores them. */
  private boolean isElementByAlias(Scalar.Reference name) {
    return name.referent() == Referent.Other.ARRAY_ELEMENT
        && before.rules().tree()
        && before.aliases.ofArrayJoin().contains(name.written().parts().get(0))
        && name.written().simple()
        && !select.readsBeforeJoins(name);
  }

  /**
   * Once a table has left a tie of three, a join that pads may keep the server from taking the
   * other two for the very same.
   */
  private boolean isUnsure(Scope.Meaning now, List<String> name) {
    return now.tied()
        && before.rules().tree()
        && select.inputs().size() > 2
        && tables.losesQualifier(name)
        && select.joins().stream().anyMatch(step -> step.type().padsRight());
  }

  private static boolean fits(Scope.Meaning now, Scope.Meaning wanted, Labels.Showing showing) {
    return now.referent().equals(wanted.referent())
        && label(now, showing).equals(label(wanted, showing));
  }

  private static String label(Scope.Meaning meaning, Labels.Showing showing) {
    return switch (showing) {
      case NOT -> "";
      case INSIDE -> meaning.labelInside();
      case WHOLE -> meaning.label();
    };
  }

  private boolean keeps(Scalar.Star star) {
    List<Scope.Meaning> wanted = before.expand(star.written());
    if (wanted == null) {
      return labels.isEmpty() && tables.keepsUnknownStar(star.written());
    }
    List<Scope.Meaning> now = after.expand(star.written());
    Labels.Showing showing = select.labels().showing(star);
    return now != null
        && now.size() == wanted.size()
        && IntStream.range(0, now.size())
            .allMatch(at -> fits(now.get(at), wanted.get(at), showing));
  }

  private boolean writeOut(Scalar.Star star) {
    List<Scope.Meaning> wanted = before.expand(star.written());
    if (wanted == null || wanted.isEmpty() || star.written().transformed()) {
      return false;
    }
    List<Naming.Spelling> columns = new ArrayList<>();
    for (Scope.Meaning column : wanted) {
      Naming.Spelling spelling =
          spell(column, select.labels().showing(star), select.inputs().size());
      if (spelling == null) {
        return false;
      }
      columns.add(spelling);
    }
    stars.put(star, columns);
    return true;
  }

  /** The plainest name that has that meaning now, and its label if that shows. */
  private Naming.@Nullable Spelling spell(
      Scope.Meaning wanted, Labels.Showing showing, int visible) {
    if (wanted.referent() instanceof InputColumn column
        && tables.setApart.getOrDefault(column.input(), List.of()).contains(column.name())) {
      return copy(
          column, showing == Labels.Showing.NOT ? nameOfCopy(column) : label(wanted, showing));
    }
    List<String> sameColumn = null;
    for (List<String> parts : candidates(wanted.referent())) {
      Scope.Meaning now = after.resolve(parts, visible);
      if (now != null && !isUnsure(now, parts) && now.referent().equals(wanted.referent())) {
        if (fits(now, wanted, showing)) {
          return new Naming.Spelling(parts);
        }
        sameColumn = sameColumn == null ? parts : sameColumn;
      }
    }
    InputColumn twin = sameColumn == null ? before.twinOf(wanted.referent()) : null;
    if (twin != null) {
      return spell(
          new Scope.Meaning(twin, wanted.label(), wanted.labelInside(), false), showing, visible);
    }
    return sameColumn == null || !before.isComplete()
        ? null
        : labelled(
            sameColumn, wanted.referent(), label(wanted, showing), showing == Labels.Showing.WHOLE);
  }

  /** A label's, if one shows the column: GROUP BY must name the copy that the select list does. */
  private String nameOfCopy(InputColumn column) {
    for (Scalar.Reference name : select.references()) {
      Scope.Meaning meaning = name.meaning();
      Labels.Showing showing = select.labels().showing(name);
      if (meaning != null && meaning.referent().equals(column) && showing != Labels.Showing.NOT) {
        return label(meaning, showing);
      }
    }
    return OwnNames.PREFIX + column.input().index() + "_" + column.name();
  }

  private Naming.@Nullable Spelling labelled(
      List<String> name, Referent referent, String label, boolean whole) {
    boolean tree = before.rules().tree();
    boolean isColumn = after.owners(label) > 0;
    if (before.isAlias(label) || label.equals(Scope.Meaning.NO_LABEL)) {
      return null;
    }

    if (tree && isColumn && labelsAnother(label, referent)) {
      return new Naming.Spelling(name, label, Naming.Labelling.REPLACE);
    }
    // The old analyzer writes an alias out in a label, and mixes it up with a column of its name.
    if ((tree || (whole && !isColumn))
        && !(before.rules().usingSeesAliases() && before.usingNames().contains(label))
        && !copied.containsKey(label)
        && labels.computeIfAbsent(label, unused -> referent).equals(referent)) {
      return new Naming.Spelling(
          name, label, whole ? Naming.Labelling.ALIAS : Naming.Labelling.INNER_ALIAS);
    }
    return referent instanceof InputColumn column && mayCopy(column) ? copy(column, label) : null;
  }

  /**
   * In {@code t a JOIN t}, both {@code a.x} and the other table's bare {@code x} have the label x.
   */
  private boolean labelsAnother(String label, Referent referent) {
    return select.references().stream()
        .filter(select::showsInLabel)
        .map(Scalar.Reference::meaning)
        .anyMatch(
            other ->
                other != null && other.label().equals(label) && !other.referent().equals(referent));
  }

  /** Has the table's subquery return the column under that name too, if the name is free. */
  private Naming.@Nullable Spelling copy(InputColumn column, String label) {
    return after.owners(label) == 0
            && !after.isAlias(label)
            && !labels.containsKey(label)
            && copied.computeIfAbsent(label, unused -> column).equals(column)
        ? new Naming.Spelling(List.of(label))
        : null;
  }

  /** USING may give its columns another value than a copy has. */
  private boolean mayCopy(InputColumn column) {
    return tables.listed.containsKey(column.input())
        && !before.usingNames().contains(column.name());
  }

  private List<List<String>> candidates(Referent referent) {
    String name = Scope.nameOf(referent);
    List<String> bare = new ArrayList<>(List.of(name));
    if (referent instanceof Referent.Member member) {
      bare.addAll(member.path());
    }
    List<List<String>> all = new ArrayList<>(2);
    InputColumn column = referent.stored();
    String qualifier = column == null ? null : tables.entryOf(column.input()).qualifier();
    if (qualifier != null) {
      all.add(Stream.concat(Stream.of(qualifier), bare.stream()).toList());
    }
    if (!after.isAlias(name)) {
      all.add(bare);
    }
    return all;
  }
}
