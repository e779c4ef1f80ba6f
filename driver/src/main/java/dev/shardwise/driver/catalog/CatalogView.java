package dev.shardwise.driver.catalog;

import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.driver.placement.Copies;
import dev.shardwise.driver.placement.LocalityCheck;
import dev.shardwise.driver.placement.PlacementWatch;
import dev.shardwise.driver.placement.Placements;
import dev.shardwise.driver.placement.PresenceCheck;
import dev.shardwise.driver.placement.ProofSubject;
import dev.shardwise.driver.placement.Target;
import dev.shardwise.driver.schema.AccessCheck;
import dev.shardwise.driver.schema.Definition;
import dev.shardwise.driver.schema.DistributedIndex;
import dev.shardwise.driver.schema.Schema;
import dev.shardwise.driver.schema.ServerInfo;
import dev.shardwise.driver.schema.ShuffleCheck;
import dev.shardwise.driver.schema.SqlFunctions;
import dev.shardwise.driver.schema.Subject;
import dev.shardwise.driver.session.SessionState;
import dev.shardwise.driver.statistics.SampledTable;
import dev.shardwise.driver.validation.Assumption;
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
import dev.shardwise.rewriter.text.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shared catalog as one statement sees it, with its time to wait. It notes what each answer
 * rests on. Not thread-safe.
 */
public final class CatalogView implements Catalog {
  private static final Placement KEYLESS = Placements.unknown("it has no sharding key");

  private final SharedCatalog shared;
  private final Schema schema;
  private final Wait forTables;
  private final Wait forVerdicts;
  private final Wait forEstimates;
  private final long askedAt;
  private final Map<TableName, Optional<Definition>> definitions = new HashMap<>();
  private final List<Assumption> noted = new ArrayList<>();

  private boolean otherRoles;
  private boolean proves;
  private boolean broadcasts;
  private Predicate<TableName> withdrawn = table -> false;

  CatalogView(SharedCatalog shared, Wait forTables, Wait forVerdicts, Wait forEstimates) {
    this.shared = shared;
    this.schema = shared.schema;
    this.forTables = forTables;
    this.forVerdicts = forVerdicts;
    this.forEstimates = forEstimates;
    this.askedAt = shared.ticker.read();
  }

  /** For a caller that validates the placements that its plans assume. */
  public void requireProofs() {
    proves = true;
  }

  /**
   * For a statement that can be sent the initiator's copy of a table, where copies cannot be
   * validated.
   */
  public void allowBroadcasts() {
    broadcasts = true;
  }

  /** From now on, plans assume nothing of the rows of these tables. */
  public void withdraw(Predicate<TableName> tables) {
    withdrawn = tables;
  }

  /** For a session that has set its roles, and so may lack the rights that look-ups have. */
  public void assumeOtherRoles() {
    otherRoles = true;
  }

  /** What the answers since the last call of this have rested on. */
  public List<Assumption> takeAssumptions() {
    List<Assumption> all = List.copyOf(noted);
    noted.clear();
    return all;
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
    shared.rights.forgetViews(view -> databases.contains(view.database()));
    shared.rights.forgetClusters();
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
    SqlFunctions functions = schema.functions(name, askedAt, forTables);
    if (!functions.builtIn().contains(name)) {
      note(Subject.Whole.FUNCTIONS, functions.mark());
    }
    return Optional.ofNullable(functions.lambdas().get(name));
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
    AccessCheck check = new AccessCheck(view.name(), engine.select());
    ViewAccess access = otherRoles ? ViewAccess.UNKNOWN : shared.rights.access(check, forTables);
    if (access == ViewAccess.SAME) {
      noted.add(new Assumption.SameAccess(check));
    }
    return access;
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return definition(table.name()).map(definition -> definition.aliases().get(column));
  }

  @Override
  public List<Table> tables(String database) {
    Schema.Tables tables = schema.tables(database, forTables);
    note(new Subject.Database(database), tables.mark());
    tables
        .byName()
        .forEach(
            (name, definition) ->
                note(
                    new Subject.Defined(new TableName(database, name)),
                    definition.settled() ? null : definition.mark()));
    return tables.byName().values().stream()
        .flatMap(definition -> Stream.ofNullable(definition.table()))
        .toList();
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    DistributedIndex index = schema.distributed(forTables);
    note(index.subject(), index.mark());
    return index.over(local).stream().flatMap(name -> table(name).stream()).toList();
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    ServerInfo server = server();
    note(Subject.Whole.CLUSTERS, server.marks().get(Subject.Whole.CLUSTERS));
    return Optional.ofNullable(server.clusters().get(name));
  }

  @Override
  public String expandMacros(String clusterName) {
    ServerInfo server = server();
    note(
        Subject.Whole.MACROS,
        clusterName.contains("{") ? server.marks().get(Subject.Whole.MACROS) : null);
    return ServerInfo.expand(clusterName, server.macros()::get);
  }

  @Override
  public Placement placement(Table distributed) {
    return keyed(distributed)
        .map(subject -> shared.watches.of(subject).placement(forVerdicts))
        .orElse(KEYLESS);
  }

  @Override
  public Placement knownPlacement(Table distributed) {
    return keyed(distributed)
        .map(
            subject ->
                Optional.ofNullable(shared.watches.known(subject))
                    .map(PlacementWatch::knownPlacement)
                    .orElse(Placements.PENDING))
        .orElse(KEYLESS);
  }

  @Override
  public boolean provesPlacement() {
    return proves;
  }

  @Override
  public PlacementProof proof(Table distributed) {
    ProofSubject subject = keyed(distributed).orElse(null);
    if (subject == null || subject.obstacle() != null) {
      return PlacementProof.none(
          subject == null
              ? KEYLESS
              : Placements.unknown(Objects.requireNonNull(subject.obstacle())));
    }
    noted.add(new Assumption.Placed(subject));
    PlacementWatch watch = shared.watches.of(subject);
    long maxLag = server().settings().maxReplicaDelay();
    PlacementProof proof =
        watch.proof(forVerdicts, maxLag == 0 ? Double.POSITIVE_INFINITY : maxLag);
    if (!withdrawn.test(distributed.name())) {
      return proof;
    }
    boolean isMisplaced = proof.placement().verdict() == Placement.Verdict.MISPLACED;
    return PlacementProof.none(
        isMisplaced
            ? proof.placement()
            : Placements.unknown("it could not be validated for this statement"));
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    Copies copies = copies(table, cluster, through);
    boolean inDoubt = copies.unvalidated() || (copies.witness() != null && withdrawn.test(table));
    return broadcasts && inDoubt ? Presence.SOME_NODES : copies.presence();
  }

  @Override
  public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    return copies(table, cluster, through).clockColumns();
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    String stamps = stamp(left.table().name()) + " " + stamp(right.table().name());
    return LocalityCheck.of(left, right, this::cluster)
        .map(check -> shared.searches.locality(check, stamps, forVerdicts))
        .orElse(Locality.UNKNOWN);
  }

  @Override
  public List<String> versionColumns(Table table) {
    return definition(table.name()).map(Definition::versionColumns).orElse(List.of());
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return sampled(table)
        .map(sampled -> shared.estimates.sample(sampled, columns, forEstimates))
        .orElse(Map.of());
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return sampled(table)
        .map(sampled -> shared.estimates.rowsToRead(sampled, condition, forEstimates))
        .orElse(OptionalLong.empty());
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    if (otherRoles
        || withdrawn.test(distributed.name())
        || !(distributed.engine() instanceof Engine.Distributed engine)
        || definition(distributed.name()).map(Definition::skipsShards).orElse(true)) {
      return false;
    }
    ShuffleCheck check =
        cluster(engine.cluster())
            .flatMap(
                source ->
                    cluster(onto)
                        .map(target -> new ShuffleCheck(engine.cluster(), source, onto, target)))
            .orElse(null);
    boolean works = check != null && shared.rights.mayShuffle(check, forVerdicts);
    if (check != null && works) {
      noted.add(new Assumption.LayoutsAgree(distributed.name(), check));
    }
    return works;
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    return distributed.engine() instanceof Engine.Distributed engine
        ? shared.roundTrips.of(engine.cluster(), distributed.name(), forEstimates)
        : Optional.empty();
  }

  @Override
  public boolean isSlowToValidate(Table distributed) {
    return keyed(distributed)
        .map(shared.watches::known)
        .filter(PlacementWatch::isSlowToValidate)
        .isPresent();
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return !otherRoles && shared.rights.mayCallCluster(cluster, forVerdicts);
  }

  @Override
  public Optional<TableSize> size(Table table) {
    if (table.engine() instanceof Engine.Distributed engine) {
      Optional<Cluster> cluster = cluster(engine.cluster());
      long localRows = cluster.isPresent() ? schema.localRows(engine.local(), forTables) : -1;
      // An empty local table may only mean that the initiator is not one of the shards.
      return localRows > 0
          ? Optional.of(new TableSize(localRows * cluster.get().shards().size()))
          : shared.sizes.of(table.name(), engine.cluster(), stamp(table.name()), forEstimates);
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
    return schema.functions(forTables).lambdas();
  }

  ServerInfo server() {
    return schema.server(forTables);
  }

  Wait forVerdicts() {
    return forVerdicts;
  }

  /** Empty unless it is a Distributed table. */
  Optional<ProofSubject> subject(Table table) {
    return table.engine() instanceof Engine.Distributed engine
        ? Optional.of(
            ProofSubject.of(
                table,
                engine,
                this,
                definition(table.name()).map(Definition::skipsShards).orElse(false)))
        : Optional.empty();
  }

  private Optional<ProofSubject> keyed(Table table) {
    return subject(table).filter(subject -> subject.engine().shardingKey() != null);
  }

  private Copies copies(TableName name, String cluster, @Nullable Table through) {
    Definition definition = definition(name).orElse(null);
    if (definition == null || definition.table() == null) {
      return Copies.of(Presence.UNKNOWN);
    }
    Target target =
        Optional.ofNullable(through)
            .flatMap(this::subject)
            .map(ProofSubject::target)
            .filter(own -> own.cluster().equals(cluster))
            .map(
                own ->
                    new Target(cluster, own.layout(), own.through(), own.throughHasParts(), false))
            .orElseGet(
                () -> new Target(cluster, cluster(cluster).orElse(null), null, false, false));
    Copies copies =
        shared.searches.copies(
            new PresenceCheck(definition.table(), target),
            definition.mark(),
            version(),
            forVerdicts);
    if (copies.witness() != null && !withdrawn.test(name)) {
      noted.add(new Assumption.CopiesAgree(name, target, copies.witness()));
    }
    return copies;
  }

  /** The initiator's own rows stand for those of every shard. */
  private Optional<SampledTable> sampled(Table table) {
    Engine.Distributed sharded =
        table.engine() instanceof Engine.Distributed engine ? engine : null;
    Table stored = sharded == null ? table : table(sharded.local()).orElse(null);
    if (stored == null
        || !(stored.engine() instanceof Engine.Plain plain)
        || !plain.isMergeTree()) {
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
                key == null ? List.of() : List.copyOf(Tokens.of(key).bareNames())));
  }

  private String stamp(TableName name) {
    return definition(name).map(Definition::stamp).orElse("");
  }

  private Optional<Definition> definition(TableName name) {
    if (name.database().isEmpty()) {
      return Optional.empty();
    }
    Optional<Definition> definition =
        definitions.computeIfAbsent(
            name, key -> Optional.ofNullable(schema.definition(key, askedAt, forTables)));
    note(
        new Subject.Defined(name),
        name.database().equals("system") ? null : definition.map(Definition::mark).orElse(0L));
    return definition;
  }

  /** With no mark, there is nothing to validate. */
  private void note(Subject subject, @Nullable Long mark) {
    if (mark != null) {
      noted.add(new Assumption.Unchanged(subject, mark));
    }
  }
}
