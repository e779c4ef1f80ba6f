package dev.shardwise.it.differential;

import static dev.shardwise.it.differential.Column.key;
import static dev.shardwise.it.differential.Column.number;
import static dev.shardwise.it.differential.Column.text;

import java.util.List;
import java.util.Set;

/** The tables and views that queries are built over: the fixture's, and those of the annex. */
final class Tables {
  private static final Set<String> ID = Set.of("id");
  private static final Set<String> REPEATS = Set.of();

  private static final List<Column> STUDENT =
      List.of(key("id", 100), number("cls", 7), text("name", 100), text("initial", 10).hide());
  private static final List<Column> SCORE =
      List.of(key("id", 120), number("score", 97), number("course", 11));

  /** Verified, and placed by the plain id on the four shards: any two can be colocated. */
  static final List<Relation> ALIKE =
      List.of(
          new Relation("student", STUDENT, 100, ID, "id"),
          new Relation("score", SCORE, 300, REPEATS, "id"),
          table(
              "fee", 50, Set.of("student_id"), "id", key("student_id", 150), number("amount", 50)),
          table("locker", 60, ID, "id", key("id", 120), number("floor", 3)),
          table(
              "profile", 110, REPEATS, "id", key("id", 80), text("city", 2), number("version", 3)),
          table(
              "annex.loan",
              90,
              REPEATS,
              "id",
              key("id", 60),
              number("book", 13),
              number("due", 120).hide(),
              number("renewal", 14).hide()));

  static final List<Relation> OTHERS =
      List.of(
          table("attendance", 70, ID, "hash", key("id", 140), number("days", 5)),
          table("badge", 60, ID, "hash", key("id", 180), number("kind", 4)),
          table(
              "course",
              12,
              Set.of("course"),
              "none",
              key("course", 14),
              text("title", 12),
              number("teacher", 100)),
          table(
              "enrolment",
              200,
              Set.of("id", "course"),
              "pair",
              key("id", 40),
              key("course", 9),
              number("term", 3)),
          table(
              "grade",
              150,
              Set.of("id", "course"),
              "pair",
              key("id", 30),
              key("course", 7),
              number("mark", 6)),
          table("debit", 60, Set.of("account"), "signed", key("account", 40), number("amount", 60)),
          table(
              "credit", 60, Set.of("account"), "signed", key("account", 40), number("amount", 60)),
          table("mentor", 40, Set.of("room"), "none", key("id", 80), number("room", 40)),
          table("bus", 60, ID, "id", key("id", 60), number("line", 5)),
          table("meal", 60, ID, "id", key("id", 60), number("menu", 3)),
          table("club", 60, ID, "id", key("id", 60), number("topic", 6)),
          table("archive", 40, ID, "id", key("id", 80), number("year", 9)),
          table("imported", 50, ID, "id", key("id", 50), number("origin", 3)),
          table("holiday", 4, Set.of("day"), "none", key("day", 4), text("label", 4)),
          table("shortlist", 30, ID, "none", key("id", 150)),
          table("annex.picked", 45, ID, "none", key("id", 90), number("round", 8)),
          table("annex.tier", 60, ID, "id", key("id", 60), number("level", 5)),
          new Relation("annex.gate", SCORE, 300, REPEATS, "id"),
          table(
              "annex.plan",
              95,
              REPEATS,
              "id",
              key("id", 70),
              number("tariff", 6),
              number("version", 3)));

  /** Placed by a String, a LowCardinality(String) or a UUID. */
  static final List<Relation> OF_OTHER_KEYS =
      List.of(
          byText("annex.login", 40, "name", number("times", 4)),
          byText("annex.mail", 40, "owner", number("unread", 5)),
          byText("annex.tag", 30, "tag", number("uses", 6)),
          byText("annex.post", 70, "tag", number("likes", 9)),
          byUuid("annex.device", 40, number("model", 5)),
          byUuid("annex.ping", 80, number("delay", 11)));

  static final Relation SORTED_VIEW = new Relation("annex.ranked", SCORE, 300, REPEATS, "id", true);

  static final List<Relation> VIEWS =
      List.of(
          new Relation("passed", SCORE, 170, REPEATS, "id"),
          new Relation("everyone", STUDENT.subList(0, 3), 100, ID, "id"),
          new Relation("annex.top_passed", SCORE, 90, REPEATS, "id"),
          SORTED_VIEW,
          new Relation("annex.mirror", SCORE, 300, REPEATS, "id"),
          table("annex.best", 100, ID, "id", key("id", 120), number("best", 97)),
          table("annex.scores", 300, REPEATS, "id", key("id", 120), number("score", 97)));

  /** Each with its arguments, over a sharded table and over one that every node has. */
  static final List<Relation> PARAMETERIZED_VIEWS =
      List.of(
          table("annex.above(least = 50)", 140, REPEATS, "id", key("id", 120), number("score", 97)),
          table(
              "annex.early(last = 2)", 3, Set.of("day"), "none", key("day", 4), text("label", 4)));

  /** These take FINAL, which leaves one row for each id. The second has its versions apart. */
  static final Set<String> REPLACING = Set.of("profile", "annex.plan");

  private Tables() {}

  private static Relation table(
      String name, int rows, Set<String> unique, String family, Column... columns) {
    return new Relation(name, List.of(columns), rows, unique, family);
  }

  private static Relation byText(String name, int rows, String key, Column value) {
    return table(name, rows, REPEATS, "text", Column.of(key, Column.Type.TEXT_KEY, 60), value);
  }

  private static Relation byUuid(String name, int rows, Column value) {
    return table(name, rows, REPEATS, "uuid", Column.of("device", Column.Type.UUID_KEY, 50), value);
  }
}
