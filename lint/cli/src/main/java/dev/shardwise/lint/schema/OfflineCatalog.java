package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the planner from files. Immutable. */
public final class OfflineCatalog implements Catalog {
  private static final Placement NO_SERVER =
      new Placement(
          Placement.Verdict.UNKNOWN,
          "placement cannot be verified offline; use --url, or vouch for it with --trust TABLES or"
              + " --colocate trust");

  private final Schema schema;
  private final Map<TableName, Set<TableName>> everOverLocal;
  private final boolean usesOnCluster;
  private final int moment;

  OfflineCatalog(Schema schema) {
    this.schema = schema;
    this.moment = History.NOW;
    this.usesOnCluster =
        schema
            .tables
            .keys(moment)
            .map(name -> Objects.requireNonNull(schema.tables.get(name)).origin())
            .anyMatch(origin -> origin instanceof Schema.Created created && created.onCluster());
    Map<TableName, Set<TableName>> overLocal = new HashMap<>();
    schema.tables.forEachVersion(
        (name, entry) -> {
          if (entry.engine() instanceof Engine.Distributed distributed) {
            overLocal.computeIfAbsent(distributed.local(), key -> new LinkedHashSet<>()).add(name);
          }
        });
    this.everOverLocal = overLocal;
  }

  private OfflineCatalog(OfflineCatalog latest, int moment) {
    this.schema = latest.schema;
    this.moment = moment;
    this.usesOnCluster = latest.usesOnCluster;
    this.everOverLocal = latest.everOverLocal;
  }

  /** The schema that a statement of a migration meets. Empty for a statement of any other file. */
  public Optional<Catalog> before(Place statement) {
    int then = schema.timeline.before(statement);
    return then == History.NOW ? Optional.empty() : Optional.of(new OfflineCatalog(this, then));
  }

  private Schema.@Nullable Entry entry(TableName name) {
    return schema.tables.get(name, moment);
  }

  /** The default database and the server settings that the files name. */
  public Session session() {
    return new Session(schema.database, schema.settings, Set.of());
  }

  /** The materialized views that each table feeds. A snapshot does not record that. */
  public Map<TableName, List<TableName>> viewsBySource() {
    return schema.viewSources.keySet().stream()
        .filter(view -> entry(view) != null)
        .collect(Collectors.groupingBy(schema.viewSources::get));
  }

  public List<String> databases() {
    return schema.tables.keys(moment).map(TableName::database).distinct().sorted().toList();
  }

  @Override
  public ServerVersion version() {
    return schema.version;
  }

  @Override
  public Optional<Table> table(TableName name) {
    Schema.Entry entry = entry(name);
    if (entry == null) {
      return Optional.empty();
    }
    Schema.Entry local =
        entry.columns().isEmpty() && entry.engine() instanceof Engine.Distributed distributed
            ? entry(distributed.local())
            : null;
    return Optional.of(new Table(name, entry.engine(), (local == null ? entry : local).columns()));
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return Optional.ofNullable(schema.functions.get(name, moment));
  }

  @Override
  public ViewAccess access(Table view) {
    Schema.Entry entry = entry(view.name());
    if (entry == null || !(entry.engine() instanceof Engine.View)) {
      return ViewAccess.UNKNOWN;
    }
    return entry.access() != ViewAccess.OTHER_RIGHTS && schema.rowPolicies.cover(view.name())
        ? ViewAccess.ROW_POLICY
        : entry.access();
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    Schema.Entry entry = entry(table.name());
    if (entry != null
        && entry.columns().isEmpty()
        && entry.engine() instanceof Engine.Distributed distributed) {
      entry = entry(distributed.local());
    }
    return Optional.ofNullable(entry).map(found -> found.aliases().get(column));
  }

  @Override
  public List<Table> tables(String database) {
    return schema
        .tables
        .keys(moment)
        .filter(name -> name.database().equals(database))
        .flatMap(name -> table(name).stream())
        .toList();
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    List<Table> found =
        everOverLocal.getOrDefault(local, Set.of()).stream()
            .flatMap(name -> table(name).stream())
            .filter(
                table ->
                    table.engine() instanceof Engine.Distributed engine
                        && engine.local().equals(local))
            .toList();
    // A view over local tables is often made before their Distributed tables, and it stays.
    return found.isEmpty() && moment != History.NOW
        ? new OfflineCatalog(this, History.NOW).distributedOver(local)
        : found;
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    return Optional.ofNullable(schema.clusters.get(name));
  }

  @Override
  public String expandMacros(String clusterName) {
    return schema.expandMacros(clusterName);
  }

  @Override
  public Placement placement(Table distributed) {
    return NO_SERVER;
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    Schema.Entry entry = entry(table);
    if (entry == null) {
      return Presence.UNKNOWN;
    }
    if (entry.origin() instanceof Schema.Observed observed) {
      return observed.presence().getOrDefault(cluster, Presence.UNKNOWN);
    }
    Schema.Created created = (Schema.Created) entry.origin();
    // A schema that never says ON CLUSTER must be run on each node.
    boolean everywhere =
        !usesOnCluster
            || created.onCluster()
            || schema.replicatedDatabases.contains(table.database())
            || !distributedOver(table).isEmpty();
    if (!everywhere) {
      return Presence.SOME_NODES;
    }
    boolean oneShard = cluster(cluster).filter(layout -> layout.shards().size() == 1).isPresent();
    return created.replicatedByShard() && !oneShard ? Presence.DIFFERENT_ROWS : Presence.EVERY_NODE;
  }

  @Override
  public Optional<TableSize> size(Table table) {
    Schema.Entry entry = entry(table.name());
    return entry != null && entry.origin() instanceof Schema.Observed observed
        ? observed.size()
        : Optional.empty();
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
  public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    return Set.of();
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    return Locality.UNKNOWN;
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
}
