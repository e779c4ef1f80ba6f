package dev.shardwise.rewriter.bind;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.rewriter.TestCatalog;
import dev.shardwise.rewriter.bind.Scalar.Nature;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinderTest {
  private static BoundSelect bind(String analyzer, String sql) {
    Tokens tokens = Tokens.of(sql);
    Statement statement = Statement.parse(tokens);
    Settings.Inherited session =
        new Settings.Inherited(
            Map.of("enable_analyzer", analyzer.equals("new") ? "1" : "0"), Set.of(), Set.of());
    Server server = new Server(new Settings(ServerVersion.TESTED, session, tokens, statement));
    Binder binder = new Binder(new Text(tokens, true, "db"), new TestCatalog(), Set.of(), server);
    return binder.bind(statement.parts().get(0)).first();
  }

  /** Each result column as its label, and the place in FROM of the table that it comes from. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          new | SELECT s.id, c.id, c.score FROM student s JOIN score c ON 1 | id:0 c.id:1 score:1
          old | SELECT s.id, c.id, c.score FROM student s JOIN score c ON 1 | id:0 c.id:1 score:1
          new | SELECT s.id, s.name FROM student s, score c, fee f | s.id:0 name:0
          old | SELECT s.id, s.name FROM student s, score c, fee f | s.id:0 s.name:0
          new | SELECT * FROM score c JOIN course k USING (course) | course:0 id:0 score:0 title:1 teacher:1
          old | SELECT * FROM score c JOIN course k USING (course) | id:0 score:0 course:0 title:1 teacher:1
          new | SELECT id, s.id FROM student s FULL JOIN score c USING (id) | id:? id:0
          new | SELECT id, s.id FROM student s RIGHT JOIN score c USING (id) | id:? s.id:0
          new | SELECT id, b.id FROM bus b JOIN bus ON 1 | id:1 id:0
          old | SELECT id, b.id FROM bus b JOIN bus ON 1 | id:0 id:0
          new | SELECT * FROM bus b JOIN bus ON 1 | id:0 line:0 db.bus.id:1 db.bus.line:1
          new | SELECT * EXCEPT (id) FROM bus b JOIN locker l ON 1 | line:0 floor:1
          old | SELECT * EXCEPT (id) FROM bus b JOIN locker l ON 1 | line:0 l.id:1 floor:1
          new | SELECT COLUMNS('^i') FROM student | id:0 initial:0
          old | SELECT COLUMNS('^i') FROM student | id:0
          new | SELECT cls AS a, a AS b, id + 1 AS id, id AS c FROM student | a:0 b:0 id:? c:?
          new | SELECT s.cls, id AS cls FROM student s | s.cls:0 cls:0
          new | SELECT id AS cls, cls AS id FROM student | cls:? id:?
          new | SELECT id FROM student s ARRAY JOIN [1] AS id | id:?
          """)
  void aResultColumnHasTheServersLabel(String analyzer, String sql, String columns) {
    assertThat(
            bind(analyzer, sql).outputs().stream()
                .map(
                    one ->
                        one.label()
                            + ":"
                            + (one.column() == null ? "?" : one.column().input().index()))
                .collect(joining(" ")))
        .isEqualTo(columns);
  }

  @Test
  void anAliasOfWithIsExpandedInTheSelectThatUsesIt() {
    BoundSelect outer =
        bind(
            "new",
            "WITH rank() OVER (ORDER BY score) AS place SELECT 1 FROM (SELECT place FROM score)");
    BoundSelect inner = outer.inputs().get(0).relation().query().first();
    assertThat(outer.calls(Nature.WINDOW)).isFalse();
    assertThat(inner.calls(Nature.WINDOW)).isTrue();
    assertThat(inner.references())
        .extracting(name -> name.column().name())
        .containsExactly("score");
  }

  @Test
  void aSqlFunctionIsOpenedWithItsArguments() {
    BoundSelect select =
        bind(
            "new",
            "SELECT 1 FROM student s JOIN score c ON areSame(s.id, c.id) WHERE isTaught(cls)");
    assertThat(select.joins().get(0).conditions().get(0).is("equals")).isTrue();
    Membership in = select.memberships().get(0);
    assertThat(in.operands().get(0).column().name()).isEqualTo("cls");
    assertThat(in.uses()).containsExactly(new Membership.Use(Place.WHERE, false));
    assertThat(in.right().query().first().relations())
        .extracting(Relation::label)
        .containsExactly("db.course");
  }

  @Test
  void anInKnowsEachClauseThatUsesItsAlias() {
    Membership in =
        bind("new", "SELECT id IN bus AS x FROM student WHERE x ORDER BY max(x)")
            .memberships()
            .get(0);
    assertThat(in.uses())
        .containsExactly(
            new Membership.Use(Place.ITEM, false),
            new Membership.Use(Place.WHERE, false),
            new Membership.Use(Place.ORDER_BY, true));
  }

  @Test
  void aCorrelatedNameBelongsToTheSelectAround() {
    BoundSelect outer =
        bind("new", "SELECT 1 FROM student s WHERE EXISTS (SELECT 1 FROM bus WHERE line = s.cls)");
    assertThat(outer.memberships().get(0).right().query().isCorrelated()).isTrue();
    assertThat(outer.query().isCorrelated()).isFalse();
    assertThat(outer.mentioned()).contains("cls").doesNotContain("line");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT id IN (SELECT 1) FROM student | 1
          SELECT id IN (SELECT 1) FROM (SELECT * FROM (SELECT * FROM student)) | 3
          WITH w AS (SELECT 1 AS id) SELECT a.id IN (SELECT 1) FROM w a, w b | 3
          SELECT id IN (SELECT 1) AS x, x, x + 1, (SELECT 2) FROM student | 3
          SELECT id IN (SELECT 1) FROM passed WHERE id IN (SELECT 2) | 1
          """)
  void aSubqueryInALabelHasTheServersNumber(String sql, int number) {
    assertThat(SubqueryNumbers.of(bind("new", sql).query()).values())
        .containsExactly("_subquery_" + number);
  }

  @Test
  void aliasesThatDoubleAtEachStepAreBoundOnce() {
    String items =
        IntStream.range(1, 90)
            .mapToObj(at -> "a%d + a%1$d AS a%d".formatted(at - 1, at))
            .collect(joining(", "));
    BoundSelect select =
        bind("new", "SELECT id AS a0, " + items + " FROM student WHERE a89 IN bus");
    assertThat(select.items().get(89).references()).hasSize(1);
  }

  @Test
  void aliasesThatNestTooDeepAreRefused() {
    String items =
        IntStream.range(0, 200)
            .mapToObj(at -> "a%d AS a%d".formatted(at + 1, at))
            .collect(joining(", "));
    assertThatThrownBy(() -> bind("new", "SELECT " + items + " FROM student"))
        .hasMessageContaining("nest deeper");
  }
}
