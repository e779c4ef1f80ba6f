package dev.shardwise.driver.catalog;

import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.lookup.ConnectionSource;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.placement.PlacementWatch;
import dev.shardwise.driver.placement.ProofSubject;
import dev.shardwise.driver.placement.ShardCount;
import dev.shardwise.driver.placement.Survey;
import dev.shardwise.driver.placement.Surveyor;
import dev.shardwise.driver.session.SessionState;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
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
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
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
import java.util.function.Function;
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
    shared.resume(ConnectionSource.at(address), () -> {});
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
    return ask(view -> view.defaultSession().in(database));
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
      return shared
          .lookups
          .load(from + ask(CatalogView::server).settings().forLoad(), "name")
          .stream()
          .map(row -> row.text(0))
          .sorted()
          .toList();
    } catch (SQLException e) {
      throw forTools(LookupException.causedBy(e));
    }
  }

  /** By name; empty when the user may not read {@code system.clusters}. */
  public Map<String, Cluster> clusters() {
    return Collections.unmodifiableMap(ask(CatalogView::server).clusters());
  }

  /** By name; empty when the user may not read {@code system.macros}. */
  public Map<String, String> macros() {
    return Collections.unmodifiableMap(ask(CatalogView::server).macros());
  }

  /** The lambda of each SQL function, by name. */
  public Map<String, String> sqlFunctions() {
    return ask(CatalogView::sqlFunctions);
  }

  /**
   * Counts the rows of a Distributed table on each shard, in order. Without {@code
   * system.clusters}, empty shards after the last one that has rows may be left out.
   */
  public List<ShardRows> shardRows(Table distributed) throws SQLException {
    ProofSubject subject = subjectOf(distributed);
    TreeMap<Integer, ShardRows> shards = new TreeMap<>();
    for (ShardCount count :
        shared.surveyor.shardCounts(subject, survey(subject), shared.shardQueries())) {
      shards.put(count.shard(), new ShardRows(count.shard(), count.rows(), count.misplaced()));
    }
    int last = shards.isEmpty() ? 0 : shards.lastKey();
    int count = subject.cluster() == null ? last : subject.cluster().shards().size();
    return IntStream.rangeClosed(1, count)
        .mapToObj(shard -> shards.getOrDefault(shard, new ShardRows(shard, 0, 0)))
        .toList();
  }

  /**
   * The misplaced rows of a Distributed table by the id of their partition. Empty too when the
   * table has no parts that a check could tell apart.
   */
  public SortedMap<String, Long> misplacedPartitions(Table distributed) throws SQLException {
    Survey survey = survey(subjectOf(distributed));
    return survey == null || !survey.listed() ? new TreeMap<>() : survey.misplacedRows();
  }

  /**
   * For each shard in order, a statement after which its local table refuses a misplaced row.
   *
   * @param shards how many there are
   */
  public List<String> checkConstraints(Table distributed, int shards) {
    ProofSubject subject = subjectOf(distributed);
    return IntStream.rangeClosed(1, shards)
        .mapToObj(
            number ->
                "ALTER TABLE %s ADD CONSTRAINT IF NOT EXISTS shardwise_placed CHECK %s = %d"
                    .formatted(subject.local().sql(), subject.shardOfRow(shards), number))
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
    ProofSubject subject = subjectOf(distributed);
    Survey survey = survey(subject);
    String obstacle =
        survey == null
            ? Objects.requireNonNullElse(
                subject.obstacle(), "its sharding key is not deterministic")
            : survey.obstacle();
    if (survey == null || obstacle != null || survey.hidesRows()) {
      return Optional.of(
          Objects.requireNonNullElse(obstacle, "this user may not see all of its rows"));
    }
    try (Connection connection = connect()) {
      Surveyor.publish(connection, store, table(store).isPresent(), subject, survey);
    }
    return Optional.empty();
  }

  /**
   * A check of now, however lately there was one. Null for a table that the definitions rule out.
   */
  private @Nullable Survey survey(ProofSubject subject) throws SQLException {
    String key = subject.engine().shardingKey();
    if (key == null || subject.obstacle() != null || !Rewriter.isDeterministic(key)) {
      return null;
    }
    PlacementWatch.State state = shared.watches.of(subject).checkNow(view().forVerdicts());
    if (state == null || state.failure() != null || !state.survey().isSettled()) {
      throw new SQLException(
          state == null || state.failure() == null
              ? "its parts could not all be read"
              : state.failure());
    }
    return state.survey();
  }

  private ProofSubject subjectOf(Table table) {
    return ask(view -> view.subject(table))
        .orElseThrow(
            () -> new IllegalArgumentException(table.name() + " is not a Distributed table"));
  }

  /** A new connection of the vendor driver, which the caller closes. */
  public Connection connect() throws SQLException {
    return address.connect();
  }

  @Override
  public ServerVersion version() {
    return ask(CatalogView::version);
  }

  @Override
  public Optional<Table> table(TableName name) {
    return ask(view -> view.table(name));
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return ask(view -> view.sqlFunction(name));
  }

  @Override
  public ViewAccess access(Table view) {
    return ask(catalog -> catalog.access(view));
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return ask(view -> view.aliasExpression(table, column));
  }

  @Override
  public List<Table> tables(String databaseName) {
    return ask(view -> view.tables(databaseName));
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return ask(view -> view.distributedOver(local));
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    return ask(view -> view.cluster(name));
  }

  @Override
  public String expandMacros(String clusterName) {
    return ask(view -> view.expandMacros(clusterName));
  }

  @Override
  public Placement placement(Table distributed) {
    return ask(view -> view.placement(distributed));
  }

  /** Neither starts a check nor waits: {@code PENDING} until {@link #placement} has been asked. */
  @Override
  public Placement knownPlacement(Table distributed) {
    return ask(view -> view.knownPlacement(distributed));
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    return ask(view -> view.presence(table, cluster, through));
  }

  @Override
  public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    return ask(view -> view.clockColumns(table, cluster, through));
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    return ask(view -> view.locality(left, right));
  }

  @Override
  public List<String> versionColumns(Table table) {
    return ask(view -> view.versionColumns(table));
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return ask(view -> view.sample(table, columns));
  }

  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return ask(view -> view.rowsToRead(table, condition));
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    return ask(view -> view.mayShuffle(distributed, onto));
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    return ask(view -> view.roundTrip(distributed));
  }

  @Override
  public boolean isSlowToValidate(Table distributed) {
    return ask(view -> view.isSlowToValidate(distributed));
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return ask(view -> view.mayCallCluster(cluster));
  }

  @Override
  public Optional<TableSize> size(Table table) {
    return ask(view -> view.size(table));
  }

  /** Ends its threads and closes its connections. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      shared.suspend().run();
    }
  }

  private <T> T ask(Function<CatalogView, T> question) {
    try {
      return question.apply(view());
    } catch (LookupException e) {
      throw forTools(e);
    }
  }

  private static CatalogException forTools(LookupException failure) {
    return new CatalogException(String.valueOf(failure.getMessage()), failure.getCause());
  }

  private CatalogView view() {
    return shared.view(UNTIL_DONE, UNTIL_DONE, UNTIL_DONE, () -> false);
  }

  @Override
  public boolean provesPlacement() {
    return false;
  }

  @Override
  public PlacementProof proof(Table distributed) {
    return PlacementProof.none(placement(distributed));
  }
}
