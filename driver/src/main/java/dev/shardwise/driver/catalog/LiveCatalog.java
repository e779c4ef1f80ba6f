package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog of a running cluster, for tools. Unlike the driver it waits for each check to end, so
 * no verdict of {@link #placement} is {@code PENDING}. Thread-safe. A method of {@link Catalog}
 * throws {@link CatalogException} when the server cannot be asked.
 */
public final class LiveCatalog implements Catalog, AutoCloseable {
  /** Each query has a time limit of its own, which ends any wait long before this. */
  private static final Duration UNTIL_DONE = Duration.ofDays(1);

  private final Address address;
  private final Options options;
  private final String database;
  private final @Nullable TableName published;
  private final SharedCatalog shared;
  private final AtomicBoolean closed = new AtomicBoolean();

  private LiveCatalog(Address address, Config config, String database) {
    this.address = address;
    this.options = config.planner();
    this.database = database;
    this.published = config.limits().published();
    this.shared = new SharedCatalog(config.limits());
    shared.resume(ConnectionSource.at(address));
  }

  /**
   * Connects at once.
   *
   * @param url with or without {@code shardwise:}
   * @throws SQLException when an option is wrong, or the server does not answer
   */
  public static LiveCatalog open(String url, Properties properties) throws SQLException {
    Address address = Address.of(url, properties);
    Config config = Config.of(address.options());
    String database;
    try (Connection connection = address.connect()) {
      database = SessionState.databaseOf(connection);
    }
    LiveCatalog catalog = new LiveCatalog(address, config, database);
    try {
      catalog.version();
      return catalog;
    } catch (CatalogException e) {
      catalog.close();
      throw e.getCause() instanceof SQLException cause
          ? cause
          : new SQLException(e.getMessage(), e);
    }
  }

  /** The URL's database, with the user's settings. */
  public Session session() {
    return view().defaultSession().in(database);
  }

  /** The planner's options, from the URL and the properties. */
  public Options options() {
    return options;
  }

  /** The databases that the user can see, sorted, without the server's own. */
  public List<String> databases() {
    String from =
        "system.databases WHERE name NOT IN ('system', 'information_schema', 'INFORMATION_SCHEMA')";
    try {
      return shared.lookups().load(from + view().server().settings().forLoad(), "name").stream()
          .map(row -> row.text(0))
          .sorted()
          .toList();
    } catch (SQLException e) {
      throw CatalogException.causedBy(e);
    }
  }

  /** By name; empty when the user may not read {@code system.clusters}. */
  public Map<String, Cluster> clusters() {
    return Collections.unmodifiableMap(view().server().clusters());
  }

  /** By name; empty when the user may not read {@code system.macros}. */
  public Map<String, String> macros() {
    return Collections.unmodifiableMap(view().server().macros());
  }

  /** The lambda of each SQL function, by name. */
  public Map<String, String> sqlFunctions() {
    return view().sqlFunctions();
  }

  /**
   * Counts the rows of a Distributed table on each shard, in order. Without {@code
   * system.clusters}, empty shards after the last one that has rows are left out.
   */
  public List<ShardRows> shardRows(Table distributed) throws SQLException {
    Engine.Distributed engine = engineOf(distributed);
    TreeMap<Integer, ShardRows> shards = new TreeMap<>();
    count(distributed, engine).forEach(rows -> shards.put(rows.shard(), rows));
    int last = shards.isEmpty() ? 0 : shards.lastKey();
    int count = cluster(engine.cluster()).map(cluster -> cluster.shards().size()).orElse(last);
    return IntStream.rangeClosed(1, count)
        .mapToObj(shard -> shards.getOrDefault(shard, new ShardRows(shard, 0, 0)))
        .toList();
  }

  /**
   * The misplaced rows of a Distributed table by the id of their partition. Empty too when the
   * table has no parts that a check could tell apart.
   */
  public SortedMap<String, Long> misplacedPartitions(Table distributed) throws SQLException {
    return survey(distributed, view().proofs()).map(Survey::misplacedRows).orElseGet(TreeMap::new);
  }

  /**
   * For each shard in order, a statement after which its local table refuses a misplaced row.
   *
   * @param shards how many there are
   */
  public List<String> checkConstraints(Table distributed, int shards) {
    Engine.Distributed engine = engineOf(distributed);
    String shard =
        ShardFormula.shardOf(
            Objects.requireNonNull(engine.shardingKey()),
            distributed,
            cluster(engine.cluster()).orElse(null),
            Integer.toString(shards));
    return IntStream.rangeClosed(1, shards)
        .mapToObj(
            number ->
                "ALTER TABLE %s ADD CONSTRAINT IF NOT EXISTS shardwise_placed CHECK %s = %d"
                    .formatted(engine.local().sql(), shard, number))
        .toList();
  }

  /**
   * Checks a Distributed table, and leaves the result in the table that {@code shardwise.published}
   * names, which is made if need be.
   *
   * @return why there is nothing to publish; empty if it has been published
   */
  public Optional<String> publish(Table distributed) throws SQLException {
    TableName store = Objects.requireNonNull(published, "shardwise.published is not set");
    Proofs proofs = view().proofs();
    Optional<Survey> survey = survey(distributed, proofs);
    if (survey.isEmpty()) {
      return Optional.of(proofs.proof(distributed).placement().detail());
    }
    PlacementWatch watch = proofs.watch(distributed);
    if (watch.hasSeenOnlyVisibleRows()) {
      return Optional.of("this user may not see all of its rows");
    }
    try (Connection connection = connect()) {
      new Publications(store)
          .write(connection, watch.subject(), survey.get(), table(store).isPresent());
    }
    return Optional.empty();
  }

  /** By parts where every replica can be reached so, which reads each row only once. */
  private List<ShardRows> count(Table distributed, Engine.Distributed engine) throws SQLException {
    Proofs proofs = view().proofs();
    if (mayHaveProof(distributed, proofs)) {
      // The counts are of now, however lately this catalog has checked the table.
      proofs.checkAgain(Set.of(distributed.name()), state -> true);
    }
    Survey survey = survey(distributed, proofs).filter(Survey::everyReplica).orElse(null);
    if (survey == null) {
      return view().placementCheck(distributed, engine).count(shared.shardQueries());
    }
    Map<Integer, Map<String, Long>> misplaced = survey.current().misplacedRows();
    ProofSubject subject = proofs.watch(distributed).subject();
    List<ShardRows> counts = new ArrayList<>();
    for (PartQueries.Answer node :
        new PartQueries(subject, shared.shardQueries(), version(), Map.of()).rows()) {
      int shard = node.replica().shard();
      counts.add(
          new ShardRows(shard, sum(node.values()), sum(misplaced.getOrDefault(shard, Map.of()))));
    }
    return counts;
  }

  private static long sum(Map<String, Long> values) {
    return values.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Empty for a table that can have no proof. */
  private static Optional<Survey> survey(Table distributed, Proofs proofs) throws SQLException {
    if (!mayHaveProof(distributed, proofs)) {
      return Optional.empty();
    }
    PlacementWatch.State state = proofs.state(distributed);
    if (state.failure() != null || !state.survey().isSettled()) {
      throw new SQLException(
          Objects.requireNonNullElse(state.failure(), "a replica could not be reached twice"));
    }
    return Optional.of(state.survey()).filter(survey -> survey.obstacle() == null);
  }

  private static boolean mayHaveProof(Table distributed, Proofs proofs) {
    return proofs.obstacle(distributed) == null
        && SqlText.of(Objects.requireNonNull(engineOf(distributed).shardingKey()))
            .isDeterministic();
  }

  private static Engine.Distributed engineOf(Table table) {
    if (!(table.engine() instanceof Engine.Distributed engine)) {
      throw new IllegalArgumentException(table.name() + " is not a Distributed table");
    }
    return engine;
  }

  /** A new connection of the vendor driver, which the caller closes. */
  public Connection connect() throws SQLException {
    return address.connect();
  }

  @Override
  public ServerVersion version() {
    return view().version();
  }

  @Override
  public Optional<Table> table(TableName name) {
    return view().table(name);
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return view().sqlFunction(name);
  }

  @Override
  public ViewAccess access(Table view) {
    return view().access(view);
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return view().aliasExpression(table, column);
  }

  @Override
  public List<Table> tables(String databaseName) {
    return view().tables(databaseName);
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return view().distributedOver(local);
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    return view().cluster(name);
  }

  @Override
  public String expandMacros(String clusterName) {
    return view().expandMacros(clusterName);
  }

  @Override
  public Placement placement(Table distributed) {
    return view().placement(distributed);
  }

  /** Neither starts a check nor waits: {@code PENDING} until {@link #placement} has been asked. */
  @Override
  public Placement knownPlacement(Table distributed) {
    return view().knownPlacement(distributed);
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    return view().presence(table, cluster, through);
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    return view().locality(left, right);
  }

  @Override
  public List<String> versionColumns(Table table) {
    return view().versionColumns(table);
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return view().sample(table, columns);
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return view().rowsToRead(table, condition);
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return view().mayCallCluster(cluster);
  }

  @Override
  public Optional<TableSize> size(Table table) {
    return view().size(table);
  }

  /** Ends its threads and closes its connections. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      shared.suspend().run();
    }
  }

  private CatalogView view() {
    return shared.view(UNTIL_DONE, UNTIL_DONE, () -> false);
  }
}
