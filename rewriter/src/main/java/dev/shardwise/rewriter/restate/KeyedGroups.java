package dev.shardwise.rewriter.restate;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.emit.WhereWriter;
import dev.shardwise.rewriter.syntax.Join;
import dev.shardwise.rewriter.text.OwnNames;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A correlated subquery as one more table of the SELECT around it, with one row for each key. */
final class KeyedGroups {
  private final BoundSelect outer;
  private final Correlation link;
  private final Span subquery;
  private final String name;
  private final List<Sql> values = new ArrayList<>();

  KeyedGroups(BoundSelect outer, Correlation link, Span subquery) {
    this.outer = outer;
    this.link = link;
    this.subquery = subquery;
    this.name = OwnNames.PREFIX + subquery.from();
  }

  /** Has each group compute it. Returns its column, which is NULL for a row without a group. */
  Sql value(Sql aggregate) {
    String column = name + "_value" + values.size();
    values.add(Copies.as(Copies.call("toNullable", aggregate), column));
    return new Sql().path(List.of(name, column));
  }

  /**
   * @param dropsUnmatched whether WHERE drops a row without a group, so that an inner join will do
   */
  List<Change> replacing(Sql instead, boolean dropsUnmatched) {
    List<Sql> items = new ArrayList<>();
    List<Sql> matches = new ArrayList<>();
    for (Correlation.Link key : link.keys()) {
      String column = name + "_key" + items.size();
      items.add(Copies.as(Copies.of(key.own()), column));
      matches.add(Copies.of(key.outer()).add(" = ").path(List.of(name, column)));
    }
    items.addAll(values);
    List<Change> inside =
        new ArrayList<>(List.of(Change.replace(link.items(), new Sql().joined(", ", items))));
    Stream.concat(link.keys().stream(), link.others().stream())
        .forEach(one -> inside.add(Copies.dropped(one.condition())));
    Sql groups =
        new Sql()
            .copy(null, link.inner().written().span(), inside)
            .add(" GROUP BY ")
            .joined(", ", link.keys().stream().map(key -> Copies.of(key.own())).toList());
    Sql table = Copies.as(Copies.bracketed(groups), name);

    // A JOIN after a comma can keep the server from finding the comma's keys.
    boolean byComma =
        dropsUnmatched && outer.joins().stream().anyMatch(step -> step.kind() == Join.Kind.CROSS);
    Sql join =
        byComma
            ? Sql.of(", ").add(table)
            : Sql.of(dropsUnmatched ? " ALL INNER JOIN " : " ALL LEFT JOIN ")
                .add(table)
                .conditions("ON", matches);
    List<Change> changes =
        new ArrayList<>(
            byComma ? WhereWriter.adding(outer, new Sql().joined(" AND ", matches)) : List.of());
    changes.add(
        Change.after(
            Objects.requireNonNull(outer.written().clauses().fromSpan()),
            Change.Layer.CLAUSE,
            join));
    changes.add(new Change(subquery, Change.Side.INSTEAD, Change.Layer.EXPRESSION, instead));
    return changes;
  }
}
