package dev.shardwise.testkit;

import com.clickhouse.jdbc.StatementImpl;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.testkit.backend.Server;
import dev.shardwise.testkit.backend.Servers;
import dev.shardwise.testkit.backend.Xml;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A real sharded ClickHouse cluster. It ends when it is closed, or else with the JVM.
 *
 * <pre>{@code
 * try (ShardedCluster cluster =
 *     ShardedCluster.builder().shards(4).onEveryNode(Script.resource("schema.sql")).start()) {
 *   Connection connection = DriverManager.getConnection(cluster.url());
 * }
 * }</pre>
 */
public final class ShardedCluster implements AutoCloseable {
  private final ClusterSpec spec;
  private final Backend backend;
  private final Servers servers;
  private final List<Node> nodes;
  private final KeeperStandIn standIn;
  private final OneNodeCopy copy;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final Thread atExit = new Thread(this::closeServers, "shardwise-testkit-exit");

  private ShardedCluster(ClusterSpec spec, Backend backend, Servers servers) {
    this.spec = spec;
    this.backend = backend;
    this.servers = servers;
    ConfigFiles files =
        new ConfigFiles(spec, servers.all().stream().map(Server::peerAddress).toList());
    this.standIn = new KeeperStandIn(spec, this::node);
    this.nodes =
        IntStream.rangeClosed(1, spec.nodes()).mapToObj(node -> newNode(node, files)).toList();
    this.copy = new OneNodeCopy(nodes, spec, backend);
  }

  private Node newNode(int number, ConfigFiles files) {
    Server server = servers.all().get(number - 1);
    return spec.hasKeeperOn(backend)
        ? new Node(number, spec, backend, server, files)
        : new Node(number, spec, backend, server, files, standIn);
  }

  /** Starts to describe a cluster. */
  public static ClusterBuilder builder() {
    return new ClusterBuilder();
  }

  static ShardedCluster start(ClusterSpec spec) {
    Backend backend = BackendChoice.of(spec);
    spec.steps().forEach(step -> ScriptLimits.check(step.script(), spec, backend, 1));
    ShardedCluster cluster =
        new ShardedCluster(spec, backend, BackendChoice.servers(spec, backend));
    Runtime.getRuntime().addShutdownHook(cluster.atExit);
    try {
      cluster.boot();
      return cluster;
    } catch (RuntimeException e) {
      try (cluster) {
        throw e instanceof ClusterException
            ? e
            : new ClusterException("Cannot start the cluster: " + e.getMessage(), e);
      }
    }
  }

  private void boot() {
    // Keeper first: a node that misses it at start takes queries, but cannot yet run ON CLUSTER.
    servers.keeper().ifPresent(ShardedCluster::startKeeper);
    nodes.forEach(Node::launch);
    nodes.forEach(Node::awaitReady);
    String createDatabase = "CREATE DATABASE IF NOT EXISTS " + Quoting.name(spec.database());
    nodes.forEach(node -> Http.post(node.httpUri(), "system", createDatabase));
    for (ClusterSpec.Step step : spec.steps()) {
      for (Node node : step.everyNode() ? nodes : nodes.subList(0, 1)) {
        node.execute(step.script());
      }
    }
  }

  private static void startKeeper(Server keeper) {
    keeper.launch("", Xml.element("clickhouse"));
    Polling.awaitAnswer("Keeper", keeper);
  }

  /** Its name in {@code remote_servers}. */
  public String name() {
    return spec.name();
  }

  /** The database that its URLs name. */
  public String database() {
    return spec.database();
  }

  /** Where its nodes run. */
  public Backend backend() {
    return backend;
  }

  /**
   * What the kit has replaced in scripts and migrations because the cluster has no Keeper, such as
   * {@code ON CLUSTER} and Replicated engines. Each is a sentence that starts with the script and
   * line, and is also logged. With Keeper there are none.
   */
  public List<String> replacements() {
    return standIn.replacements();
  }

  /** Its nodes, in order. */
  public List<Node> nodes() {
    return nodes;
  }

  /** The node with this number, counted from 1. */
  public Node node(int number) {
    if (number < 1 || number > nodes.size()) {
      throw new IllegalArgumentException(
          "There is no node " + number + ": the nodes are 1 to " + nodes.size());
    }
    return nodes.get(number - 1);
  }

  /** The {@code jdbc:shardwise:} URL of node 1. */
  public String url() {
    return node(1).url();
  }

  /** The vendor driver's URL of node 1. */
  public String plainUrl() {
    return node(1).plainUrl();
  }

  /** Unpooled connections to {@link #url()}. */
  public DataSource dataSource() {
    return new UrlDataSource(url());
  }

  /**
   * What a query would return if one node held all the rows. The first call starts that node, and
   * each call copies the tables that the query reads, as they are now.
   *
   * @param parameters a value for each {@code ?}
   */
  public QueryResult resultOnOneNode(String sql, @Nullable Object... parameters) {
    return resultOnOneNode(Query.of(sql, parameters));
  }

  QueryResult resultOnOneNode(Query query) {
    return copy.result(query);
  }

  /** Runs statements on each node in turn, as {@link Node#execute(String)} does. */
  public void executeOnEveryNode(String statements) {
    nodes.forEach(node -> node.execute(statements));
  }

  /** What the last query of this statement cost. Read its result to the end first. */
  public QueryCost cost(Statement statement) throws SQLException {
    return cost(queryId(statement));
  }

  /** What the query with this id cost. */
  public QueryCost cost(String queryId) {
    return costs(List.of(queryId)).get(0);
  }

  /** What these queries cost, in the same order. Far quicker than asking for each. */
  public List<QueryCost> costs(List<String> queryIds) {
    return QueryLog.costs(nodes, queryIds);
  }

  /** The id of the last query of a statement, of either driver, pooled or not. */
  public static String queryId(Statement statement) throws SQLException {
    String id = statement.unwrap(StatementImpl.class).getLastQueryId();
    if (id == null) {
      throw new SQLException("The statement has not run a query");
    }
    return id;
  }

  /** Ends the nodes and deletes their data. A second call does nothing. */
  @Override
  public void close() {
    closeServers();
    copy.close();
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private void closeServers() {
    if (closed.compareAndSet(false, true)) {
      servers.close();
    }
  }
}
