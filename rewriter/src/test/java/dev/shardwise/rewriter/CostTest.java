package dev.shardwise.rewriter;

import static org.assertj.core.api.Assertions.as;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is chosen by cost, what that asks of the catalog, and which statements may share the plan.
 */
class CostTest {
  private static final String RANGE =
      "SELECT count() FROM orders o JOIN visit v ON o.cust = v.cust WHERE o.id BETWEEN %s AND %s";
  private static final String EXISTS =
      "SELECT count() + ? AS n FROM customer c WHERE region > %d AND EXISTS (SELECT 1 FROM orders o WHERE day < ? AND o.cust = c.cust) AND name != ?";

  private final TestCatalog catalog = new TestCatalog();

  private Plan plan(String sql) {
    return plan(Options.DEFAULTS, sql);
  }

  private Plan plan(Options options, String sql) {
    return new Rewriter(options).plan(sql, catalog, Session.in("db"));
  }

  private static List<Rule> rules(Plan plan) {
    return plan.decisions().stream().map(Decision::rule).toList();
  }

  @Test
  void aNarrowRangeTravelsAndAWideOneStays() {
    Plan narrow = plan(RANGE.formatted(5000, 7000));

    assertThat(narrow.sql())
        .contains("FROM visit v GLOBAL JOIN (SELECT `id`, `cust` FROM orders o WHERE");
    assertThat(narrow.reuseFor(Tokens.of(RANGE.formatted(5000, 7000)))).isPresent();
    assertThat(narrow.reuseFor(Tokens.of(RANGE.formatted(5000, 7_000_000)))).isEmpty();
    assertThat(plan(RANGE.formatted(5000, 7_000_000)).sql()).contains("FROM orders o JOIN view(");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JOIN customer", "LEFT ANY JOIN visit"})
  void aRangeThatIsWrittenForBothKeysCountsOnce(String join) {
    String sql = "SELECT count() FROM orders o %s t ON o.cust = t.cust %s WHERE o.cust < 9";

    assertThat(rowsHashed(sql.formatted(join, "AND t.cust < 9")))
        .isEqualTo(rowsHashed(sql.formatted(join, "")));
  }

  private String rowsHashed(String sql) {
    return plan(sql).decisions().stream()
        .flatMap(one -> Pattern.compile("[\\d,]+ rows hashed").matcher(one.reason()).results())
        .findFirst()
        .orElseThrow()
        .group();
  }

  @Test
  void theIndexesAreAskedOnlyOfLiteralsAndBetweenTwoVeryLargeTables() {
    plan(RANGE.formatted("?", "?"));
    Plan withSmallTable = plan(RANGE.formatted(1, 2).replace("visit", "vip"));

    assertThat(catalog.conditionsAsked).isEmpty();
    assertThat(withSmallTable.reuseFor(Tokens.of(RANGE.formatted(3, 4).replace("visit", "vip"))))
        .isPresent();
  }

  @Test
  void aCutThatRemovesNothingIsLeftOut() {
    String join =
        "SELECT name, count() FROM customer c LEFT ANY JOIN visit v ON v.cust = c.cust %s GROUP BY name";

    assertThat(rules(plan(join.formatted("")))).doesNotContain(Rule.CUT_TO_LEFT_KEYS);
    assertThat(rules(plan(join.formatted("WHERE region = 7")))).contains(Rule.CUT_TO_LEFT_KEYS);
  }

  @Test
  void groupsAsManyAsTheRowsAreNotMadeEarly() {
    String join = "SELECT tier, count() FROM vip p JOIN visit v ON v.%s = p.tier GROUP BY tier";

    assertThat(rules(plan(join.formatted("page")))).contains(Rule.AGGREGATE_EARLY);
    assertThat(rules(plan(join.formatted("cust")))).doesNotContain(Rule.AGGREGATE_EARLY);
  }

  @Test
  void theLargestTableGivesWayToAColocatedPair() {
    Plan plan =
        plan(
            Options.DEFAULTS.withDisabled(Set.of(Rule.SHUFFLE)),
            "SELECT name FROM visit v, customer c, orders o WHERE v.cust = c.cust AND c.cust = o.cust AND day < 9 AND amount < 9");

    assertThat(plan.sql()).contains("`orders_l`", "GLOBAL JOIN (SELECT `cust` FROM visit v)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EXCEPT", "INTERSECT"})
  void aSetOperationThatOnlyTakesRowsAwayRunsOnTheShards(String operator) {
    Plan plan =
        plan("SELECT cust FROM customer WHERE region = 3 " + operator + " SELECT cust FROM orders");

    assertThat(plan.sql()).contains("view(", "`customer_l`", "`orders_l`");
  }

  @Test
  void anOrGivesAFilterOnlyToALargeTableThatMayTravel() {
    String sql =
        "SELECT count() FROM orders o, %s t WHERE (o.cust = t.cust AND day = 1 AND %2$s = 1) OR (o.cust = t.cust AND day = 2 AND %2$s = 2)";

    assertThat(plan(sql.formatted("visit", "page")).sql())
        .contains("visit AS `t` WHERE ((page = 1) OR (page = 2))");
    assertThat(plan(sql.formatted("vip", "tier")).sql())
        .contains("GLOBAL ALL INNER JOIN `db`.vip AS")
        .doesNotContain("`day` = 1) OR", "(tier = 1)");
  }

  @Test
  void theFirstTableIsStreamedUnlessFewRowsAreLeftToMeetALargeOne() {
    String sql = "SELECT amount FROM orders o JOIN holiday h ON h.day = o.day JOIN %s";

    assertThat(rules(plan(sql.formatted("calendar c ON c.day = o.day"))))
        .contains(Rule.STREAM_FIRST_TABLE);
    assertThat(rules(plan(sql.formatted("events e ON e.kind = o.amount"))))
        .doesNotContain(Rule.STREAM_FIRST_TABLE);
  }

  @Test
  void anOrderThatSwellsMidwayIsLeftToTheServer() {
    String sql = "SELECT * FROM orders o JOIN %s JOIN %s";
    String many = "calendar c ON c.day = o.day";
    String few = "holiday h ON h.day = o.day";

    assertThat(rules(plan(sql.formatted(few, many)))).contains(Rule.STREAM_FIRST_TABLE);
    assertThat(rules(plan(sql.formatted(many, few)))).doesNotContain(Rule.STREAM_FIRST_TABLE);
  }

  @Test
  void aShuffleMovesOneSideWhereTheOtherIsPlacedAndBothOtherwise() {
    String sql = "SELECT count() FROM orders o FULL JOIN visit v ON v.cust = o.%s";

    assertThat(plan(sql.formatted("cust")).sql())
        .containsOnlyOnce("shardNum()")
        .contains("FROM orders o FULL");
    assertThat(plan(sql.formatted("id SETTINGS max_memory_usage = 200000000")).sql())
        .contains("'orders_l'", "'visit_l'");
  }

  @Test
  void aHundredShardsGetFarFewerBuckets() {
    catalog.shards = 100;
    catalog.scale = 10;
    String sent = plan("SELECT count() FROM orders o FULL JOIN visit v ON v.cust = o.id").sql();

    assertThat(
            Pattern.compile("shardNum\\(\\) <= (\\d+)")
                .matcher(sent)
                .results()
                .map(found -> Integer.valueOf(found.group(1))))
        .hasSize(2)
        .allSatisfy(buckets -> assertThat(buckets).isBetween(2, 15));
  }

  @Test
  void aSmallSideIsBroadcastAndNotShuffled() {
    assertThat(plan("SELECT count() FROM orders o JOIN vip p ON p.cust = o.cust").sql())
        .isEqualTo("SELECT count() FROM orders o GLOBAL JOIN vip p ON p.cust = o.cust");
  }

  @Test
  void aSetOfFewKeysIsSentOnceAndNotShuffled() {
    assertThat(plan("SELECT count() FROM customer WHERE cust IN (SELECT page FROM visit)").sql())
        .endsWith("GLOBAL IN (SELECT DISTINCT page FROM visit)");
  }

  @Test
  void aCorrelatedCountOnTheKeyIsNotLeftToTheInitiator() {
    assertThat(
            plan("SELECT count() FROM customer c WHERE (SELECT count() FROM orders o WHERE o.cust = c.cust AND day < 60) >= 3")
                .sql())
        .contains("`orders_l`");
  }

  @Test
  void aSetBecomesAJoinOnlyIfItsKeysHaveOneType() {
    String sql = "SELECT count() FROM visit WHERE %s IN (SELECT id FROM orders)";
    Options options = Options.DEFAULTS.savingMemory();

    assertThat(plan(options, sql.formatted("cust * 3")).sql()).contains("SEMI JOIN");
    assertThat(plan(options, sql.formatted("cust - 3")).sql()).doesNotContain("JOIN");
  }

  @Test
  void theEstimatesNameThePlanAndTheRunnerUp() {
    assertThat(plan("SELECT sum(amount) FROM vip p JOIN orders o ON o.cust = p.cust").decisions())
        .filteredOn(decision -> decision.rule() == Rule.ESTIMATE)
        .singleElement()
        .extracting(Decision::reason, as(STRING))
        .matches(
            "This plan \\(db.orders, db.vip broadcast\\) is estimated at cost .* kB sent.*The runner-up \\(db.vip, db.orders broadcast\\) .*");
  }

  @Test
  void aRecastPlanIsOneEditOfTheOriginal() {
    String sql =
        "SELECT ? AS n, count() FROM orders o, visit p WHERE (o.cust = p.cust AND day < ?) OR (o.cust = p.cust AND day > ?)";
    Plan plan = plan(Options.DEFAULTS.withDisabled(Set.of(Rule.SHUFFLE)), sql);

    Edit edit = plan.edits().get(0);
    assertThat(sql.substring(0, edit.start()) + edit.replacement(sql) + sql.substring(edit.end()))
        .isEqualTo(plan.sql());
    assertThat(plan.parameters()).containsExactly(1, 2, 3, 2, 3);
    assertThat(plan.decisions())
        .filteredOn(decision -> decision.rule() == Rule.DOUBLE_DISTRIBUTED)
        .singleElement()
        .extracting(decision -> sql.substring(decision.start(), decision.end() + 6))
        .isEqualTo(", visit");
  }

  @Test
  void aRecastPlanServesOtherLiterals() {
    Plan plan = plan(EXISTS.formatted(7));

    assertThat(rules(plan)).contains(Rule.DECORRELATE);
    assertThat(plan.reuseFor(Tokens.of(EXISTS.formatted(1234))).orElseThrow().sql())
        .isEqualTo(plan(EXISTS.formatted(1234)).sql());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {

        // The parameter would have no place.
        "SELECT count() FROM customer c WHERE EXISTS (SELECT ? FROM orders o WHERE o.cust = c.cust)",
        // Only the server knows the label.
        "SELECT tier, sum(v.cust + 1) FROM vip p JOIN visit v ON v.page = p.tier GROUP BY tier",
        // A write has no second plan, should a list of values make its text too long.
        "INSERT INTO events SELECT cust, region FROM customer c WHERE region IN (?) AND EXISTS (SELECT 1 FROM orders o WHERE o.cust = c.cust)",
        // Each shard would have its own answer.
        "SELECT tier, count() FROM visit v JOIN vip p ON v.page = p.tier WHERE shardNum() = 1 GROUP BY tier"
      })
  void aStatementThatWouldChangeKeepsItsForm(String sql) {
    assertThat(rules(plan(sql)))
        .doesNotContain(Rule.MERGE_SUBQUERY, Rule.DECORRELATE, Rule.AGGREGATE_EARLY, Rule.UNPARSED);
  }

  @Test
  void aLargeGatherIsUnsafeEvenWithoutOptimisations() {
    String sql = "SELECT o.id, page FROM orders o FULL JOIN visit v ON v.cust = o.cust";
    Options limited = Options.DEFAULTS.withMaxBroadcastRows(5_000_000);

    assertThat(plan(sql).safe()).isTrue();
    assertThat(plan(limited.withoutOptimisations(), sql).decisions())
        .filteredOn(decision -> !decision.safe())
        .extracting(Decision::rule, Decision::subject)
        .containsExactly(tuple(Rule.LARGE_GATHER, "db.orders"));
    assertThat(plan(limited.withDisabled(Set.of(Rule.LARGE_GATHER)), sql).safe()).isTrue();
  }
}
