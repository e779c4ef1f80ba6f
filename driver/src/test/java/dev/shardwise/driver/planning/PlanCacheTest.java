package dev.shardwise.driver.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class PlanCacheTest {
  private static final String JOIN = "SELECT 1 FROM a JOIN b ON a.id = b.id WHERE a.id > ";
  private static final PlanInputs CONTEXT = PlanInputs.of(Session.in("d"), Options.DEFAULTS);

  private final PlanCache cache = new PlanCache(1 << 20);
  private final List<String> planned = new ArrayList<>();
  private Placement placement = Placement.VERIFIED;
  private long epoch;

  @Test
  void aShapeIsPlannedOnceAndKeepsEachTextsOwnLiterals() {
    assertThat(sent(JOIN + 1)).contains("b_l").endsWith("> 1");
    assertThat(sent(JOIN + 1)).contains("b_l").endsWith("> 1");
    assertThat(sent("/* why */ " + JOIN + 2345))
        .startsWith("/* why */")
        .contains("b_l")
        .endsWith("> 2345");

    assertThat(planned).hasSize(1);
    assertThat(List.of(cache.textHits(), cache.shapeHits())).containsOnly(1L);
  }

  @Test
  void aChangedAnswerVoidsThePlanByTextAndByShape() {
    sent(JOIN + 1);
    placement = new Placement(Placement.Verdict.MISPLACED, "");
    epoch++;

    assertThat(sent(JOIN + 2)).contains("GLOBAL");
    assertThat(sent(JOIN + 1)).contains("GLOBAL");
  }

  @Test
  void anAnswerThatOnlyGrowsOldIsAskedForAgain() throws InterruptedException {
    sent(JOIN + 1);
    placement = new Placement(Placement.Verdict.PENDING, "");
    Thread.sleep(51);

    assertThat(sent(JOIN + 1)).contains("GLOBAL");
  }

  @Test
  void aRefreshThatChangesNothingKeepsThePlan() {
    sent(JOIN + 1);
    epoch++;
    sent(JOIN + 1);

    assertThat(planned).hasSize(1);
  }

  @Test
  void otherOptionsHavePlansOfTheirOwn() {
    sent(JOIN + 1);
    PlanInputs off =
        PlanInputs.of(Session.in("d"), Options.DEFAULTS.withColocate(Options.Colocate.OFF));

    assertThat(cache.plan(JOIN + 1, off, catalog(), epoch, (shape, plan) -> {}).plan().sql())
        .contains("GLOBAL");
  }

  @Test
  void longTextsDoNotPushItPastItsBytes() {
    for (int n = 0; n < 200; n++) {
      sent(JOIN + n + " /*" + " ".repeat(20_000) + "*/");
    }

    assertThat(cache.bytes()).isBetween(100_000L, 1L << 20);
  }

  private String sent(String sql) {
    return cache
        .plan(sql, CONTEXT, catalog(), epoch, (shape, plan) -> planned.add(shape))
        .plan()
        .sql();
  }

  /** Each name is a Distributed table, placed by id, and name_l is its local table. */
  private Catalog catalog() {
    return new Catalog() {
      @Override
      public ServerVersion version() {
        return ServerVersion.TESTED;
      }

      @Override
      public Optional<Table> table(TableName name) {
        String engine =
            name.table().endsWith("_l")
                ? "MergeTree ORDER BY id"
                : "Distributed(c, d, " + name.table() + "_l, id)";
        return Optional.of(
            new Table(
                name,
                Engine.parse(engine, "d", UnaryOperator.identity()),
                List.of(Column.of("id", "UInt32"))));
      }

      @Override
      public List<Table> tables(String database) {
        return List.of();
      }

      @Override
      public List<Table> distributedOver(TableName local) {
        return List.of();
      }

      @Override
      public Optional<Cluster> cluster(String name) {
        return Optional.empty();
      }

      @Override
      public Placement placement(Table distributed) {
        return placement;
      }

      @Override
      public Presence presence(TableName table, String cluster, Table through) {
        return Presence.EVERY_NODE;
      }

      @Override
      public Optional<TableSize> size(Table table) {
        return Optional.empty();
      }

      @Override
      public Placement knownPlacement(Table distributed) {
        return placement(distributed);
      }

      @Override
      public boolean provesPlacement() {
        return false;
      }

      @Override
      public PlacementProof proof(Table distributed) {
        return PlacementProof.none(placement(distributed));
      }

      @Override
      public Set<String> clockColumns(TableName table, String cluster, Table through) {
        return Set.of();
      }

      @Override
      public Locality locality(Keys left, Keys right) {
        return Locality.UNKNOWN;
      }

      @Override
      public Optional<String> sqlFunction(String name) {
        return Optional.empty();
      }

      @Override
      public ViewAccess access(Table view) {
        return ViewAccess.UNKNOWN;
      }

      @Override
      public Optional<String> aliasExpression(Table table, String column) {
        return Optional.empty();
      }

      @Override
      public String expandMacros(String clusterName) {
        return clusterName;
      }

      @Override
      public List<String> versionColumns(Table table) {
        return List.of();
      }

      @Override
      public boolean mayShuffle(Table distributed, String onto) {
        return false;
      }

      @Override
      public Optional<Duration> roundTrip(Table distributed) {
        return Optional.empty();
      }

      @Override
      public boolean isSlowToValidate(Table distributed) {
        return false;
      }

      @Override
      public boolean mayCallCluster(String cluster) {
        return false;
      }

      @Override
      public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
        return Map.of();
      }

      @Override
      public OptionalLong rowsToRead(Table table, String condition) {
        return OptionalLong.empty();
      }
    };
  }
}
