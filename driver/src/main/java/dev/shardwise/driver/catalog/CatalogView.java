package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.IdentityTests;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The shared catalog as one statement sees it, with its time to wait. Not thread-safe. */
public final class CatalogView implements Catalog {
  private final SharedCatalog shared;
  private final Schema schema;
  private final Wait forTables;
  private final Wait forVerdicts;
  private final long askedAt = System.nanoTime();
  private final Map<TableName, Optional<Definition>> definitions = new HashMap<>();
  private final Proofs proofs;
  private boolean otherRoles;
  private boolean proves;

  CatalogView(SharedCatalog shared, Schema schema, Wait forTables, Wait forVerdicts) {
    this.shared = shared;
    this.schema = schema;
    this.forTables = forTables;
    this.forVerdicts = forVerdicts;
    this.proofs = new Proofs(this, shared.watches(), forVerdicts);
  }

  /** For a caller that sees to the proofs of the plans that it sends. */
  public void requireProofs() {
    proves = true;
  }

  /**
   * Checks these tables now, on every replica. Returns whether all are in place. Those that are not
   * have no proof from then on.
   */
  public boolean confirm(Set<TableName> tables) {
    Set<TableName> failed = proofs.checkAgain(tables, PlacementWatch.State::confirms);
    proofs.withdraw(failed);
    return failed.isEmpty();
  }

  /** The same after a guard has thrown. A table that it only knew too little of keeps its proof. */
  public void checkAfterGuard(Set<TableName> tables) {
    proofs.withdraw(
        proofs.checkAgain(tables, state -> state.failure() == null && state.proof().isWhole()));
  }

  /** From now on no table has a proof. */
  public void withdrawProofs() {
    proofs.withdrawAll();
  }

  /** For a session that has set its roles, and so may lack the rights that look-ups have. */
  public void assumeOtherRoles() {
    otherRoles = true;
  }

  /** The state of a session that has changed nothing. */
  public SessionState defaultSession() {
    return server().session();
  }

  /**
   * Lists these databases again, after an error that a stale catalog would explain. Other
   * statements go on with the old listings meanwhile.
   */
  public void readAgain(Set<String> databases) {
    shared.forgetAccess(databases);
    schema.readAgain(databases, askedAt, forTables);
  }

  @Override
  public ServerVersion version() {
    return server().version();
  }

  @Override
  public Optional<Table> table(TableName name) {
    return definition(name).map(Definition::table);
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return schema.functions(forTables).lambda(name, askedAt, forTables);
  }

  @Override
  public ViewAccess access(Table view) {
    Definition definition = definition(view.name()).orElse(null);
    if (definition == null
        || !view.equals(definition.table())
        || !(view.engine() instanceof Engine.View engine)) {
      return ViewAccess.UNKNOWN;
    }
    if (definition.otherRights()) {
      return ViewAccess.OTHER_RIGHTS;
    }
    return otherRoles
        ? ViewAccess.UNKNOWN
        : shared.access(new AccessCheck(view.name(), engine.select()), forTables);
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return definition(table.name()).map(definition -> definition.aliases().get(column));
  }

  @Override
  public List<Table> tables(String database) {
    return schema.tables(database, forTables);
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return schema.distributedOver(local, forTables).stream()
        .flatMap(name -> table(name).stream())
        .toList();
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    return Optional.ofNullable(server().clusters().get(name));
  }

  @Override
  public String expandMacros(String clusterName) {
    return ServerInfo.expand(clusterName, server().macros()::get);
  }

  @Override
  public Placement placement(Table distributed) {
    Placement watched = proves ? proofs.verdict(distributed) : null;
    return watched != null
        ? watched
        : placement(distributed, check -> shared.placement(check, forVerdicts));
  }

  @Override
  public boolean provesPlacement() {
    return proves;
  }

  @Override
  public PlacementProof proof(Table distributed) {
    return proofs.proof(distributed);
  }

  @Override
  public IdentityTests identityTests(List<Table> distributed) {
    return proofs.identityTests(distributed);
  }

  @Override
  public Placement knownPlacement(Table distributed) {
    Placement watched = proves ? proofs.knownVerdict(distributed) : null;
    return watched != null ? watched : placement(distributed, shared::knownPlacement);
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    TableName way = through == null ? null : through.name();
    return table(table)
        .map(own -> new PresenceCheck(own, cluster, cluster(cluster).orElse(null), way))
        .map(check -> shared.presence(check, stamp(table), forVerdicts))
        .orElse(Presence.UNKNOWN);
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    String stamps = stamp(left.table().name()) + " " + stamp(right.table().name());
    return LocalityCheck.of(left, right, this::cluster)
        .map(check -> shared.locality(check, stamps, forVerdicts))
        .orElse(Locality.UNKNOWN);
  }

  @Override
  public List<String> versionColumns(Table table) {
    return definition(table.name()).map(Definition::versionColumns).orElse(List.of());
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return sampled(table)
        .map(sampled -> shared.estimates().sample(sampled, columns, forVerdicts))
        .orElse(Map.of());
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return sampled(table)
        .map(sampled -> shared.estimates().rowsToRead(sampled, condition, forVerdicts))
        .orElse(OptionalLong.empty());
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return !otherRoles && shared.mayCallCluster(cluster, forVerdicts);
  }

  @Override
  public Optional<String> viewTest(Table view) {
    return Optional.of(
        "(SELECT %s FROM system.tables WHERE database = %s AND name = %s)"
            .formatted(
                LedgerSql.throwIf(
                    "countIf(%s = %s) = 0"
                        .formatted(Definition.VIEW_FINGERPRINT, fingerprint(view))),
                SqlQuoting.string(view.name().database()),
                SqlQuoting.string(view.name().table())));
  }

  /** The initiator's own rows stand for those of every shard. */
  private Optional<SampledTable> sampled(Table table) {
    Engine.Distributed sharded =
        table.engine() instanceof Engine.Distributed engine ? engine : null;
    Table stored = sharded == null ? table : table(sharded.local()).orElse(null);
    if (stored == null
        || !(stored.engine() instanceof Engine.Plain plain)
        || !plain.name().endsWith("MergeTree")) {
      return Optional.empty();
    }
    long rows = schema.localRows(stored.name(), forTables);
    int shards =
        sharded == null ? 1 : cluster(sharded.cluster()).map(one -> one.shards().size()).orElse(1);
    String key = sharded == null ? null : sharded.shardingKey();
    return rows <= 0
        ? Optional.empty()
        : Optional.of(
            new SampledTable(
                stored,
                stamp(stored.name()),
                rows,
                shards,
                key == null ? List.of() : List.copyOf(KeyStorage.namesIn(key))));
  }

  @Override
  public Optional<TableSize> size(Table table) {
    if (table.engine() instanceof Engine.Distributed engine) {
      Optional<Cluster> cluster = cluster(engine.cluster());
      long localRows = cluster.isPresent() ? schema.localRows(engine.local(), forTables) : -1;
      // An empty local table may only mean that the initiator is not one of the shards.
      return localRows > 0
          ? Optional.of(new TableSize(localRows * cluster.get().shards().size()))
          : shared.countedSize(table.name(), engine.cluster(), stamp(table.name()), forVerdicts);
    }
    if (table.engine() instanceof Engine.Proxy proxy) {
      Optional<Table> target = table(proxy.target());
      if (target.isPresent() && !(target.get().engine() instanceof Engine.Proxy)) {
        return size(target.get());
      }
    }
    long rows = schema.localRows(table.name(), forTables);
    return rows < 0 ? Optional.empty() : Optional.of(new TableSize(rows));
  }

  Map<String, String> sqlFunctions() {
    return schema.functions(forTables).all(forTables);
  }

  ServerInfo server() {
    return schema.server(forTables);
  }

  PlacementCheck placementCheck(Table table, Engine.Distributed engine) {
    boolean replicated =
        table(engine.local()).map(Table::engine).orElse(null) instanceof Engine.Plain local
            && local.replicated();
    return new PlacementCheck(
        table,
        engine,
        stamp(table.name()) + " " + stamp(engine.local()),
        cluster(engine.cluster()).orElse(null),
        replicated,
        skipsShards(table));
  }

  boolean skipsShards(Table distributed) {
    return definition(distributed.name()).map(Definition::skipsShards).orElse(false);
  }

  String fingerprint(Table table) {
    return definition(table.name()).map(Definition::fingerprint).orElse("0");
  }

  Proofs proofs() {
    return proofs;
  }

  private Placement placement(Table distributed, Function<PlacementCheck, Placement> verdict) {
    return distributed.engine() instanceof Engine.Distributed engine && engine.shardingKey() != null
        ? verdict.apply(placementCheck(distributed, engine))
        : PlacementCheck.unknown("it has no sharding key");
  }

  private String stamp(TableName name) {
    return definition(name).map(Definition::stamp).orElse("");
  }

  private Optional<Definition> definition(TableName name) {
    return name.database().isEmpty()
        ? Optional.empty()
        : definitions.computeIfAbsent(
            name, key -> Optional.ofNullable(schema.definition(key, askedAt, forTables)));
  }
}
