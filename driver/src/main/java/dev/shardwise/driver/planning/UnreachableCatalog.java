package dev.shardwise.driver.planning;

import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands in while the catalog cannot be read, for statements that name no table. */
record UnreachableCatalog(LookupException failure) implements Catalog {
  /** Built in, and called by health checks. Any other name may hide an IN. */
  private static final Set<String> OF_HEALTH_CHECKS =
      Set.of(
          "version",
          "now",
          "today",
          "uptime",
          "timezone",
          "hostname",
          "currentuser",
          "currentdatabase");

  /** The planner asks this of every statement. A plan that edits the text must not rest on it. */
  @Override
  public ServerVersion version() {
    return ServerVersion.parse("0.0");
  }

  @Override
  public Optional<Table> table(TableName name) {
    throw failure;
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    if (OF_HEALTH_CHECKS.contains(name.toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    throw failure;
  }

  @Override
  public List<Table> tables(String database) {
    throw failure;
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    throw failure;
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    throw failure;
  }

  @Override
  public Placement placement(Table distributed) {
    throw failure;
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    throw failure;
  }

  @Override
  public Optional<TableSize> size(Table table) {
    throw failure;
  }

  @Override
  public Placement knownPlacement(Table distributed) {
    throw failure;
  }

  @Override
  public boolean provesPlacement() {
    return false;
  }

  @Override
  public PlacementProof proof(Table distributed) {
    throw failure;
  }

  @Override
  public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    throw failure;
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    throw failure;
  }

  @Override
  public ViewAccess access(Table view) {
    throw failure;
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    throw failure;
  }

  @Override
  public String expandMacros(String clusterName) {
    return clusterName;
  }

  @Override
  public List<String> versionColumns(Table table) {
    throw failure;
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    throw failure;
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    throw failure;
  }

  @Override
  public boolean isSlowToValidate(Table distributed) {
    throw failure;
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    throw failure;
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    throw failure;
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    throw failure;
  }
}
