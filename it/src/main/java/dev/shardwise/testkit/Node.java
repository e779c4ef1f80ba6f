package dev.shardwise.testkit;

import dev.shardwise.testkit.backend.Server;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One server of a {@link ShardedCluster}. Its URLs stay the same through a restart. */
public final class Node {
  private final int number;
  private final ClusterSpec spec;
  private final Backend backend;
  private final Server server;
  private final ConfigFiles files;
  private final @Nullable KeeperStandIn standIn;

  /** A node of a cluster that has Keeper. */
  Node(int number, ClusterSpec spec, Backend backend, Server server, ConfigFiles files) {
    this(number, spec, backend, server, files, null);
  }

  Node(
      int number,
      ClusterSpec spec,
      Backend backend,
      Server server,
      ConfigFiles files,
      @Nullable KeeperStandIn standIn) {
    this.number = number;
    this.spec = spec;
    this.backend = backend;
    this.server = server;
    this.files = files;
    this.standIn = standIn;
  }

  /** Its number, counted from 1. */
  public int number() {
    return number;
  }

  /** The number of its shard in the main cluster, counted from 1. */
  public int shard() {
    return spec.shardOf(number);
  }

  /** Its HTTP interface. */
  public URI httpUri() {
    return server.httpUri();
  }

  /** Its host and native port as the other nodes reach them, for {@code remote()}. */
  public String peerAddress() {
    return server.peerAddress().getHostString() + ":" + server.peerAddress().getPort();
  }

  /** A {@code jdbc:shardwise:} URL of the cluster's database. It has no parameters. */
  public String url() {
    return url(spec.database());
  }

  /** A {@code jdbc:shardwise:} URL of this database. It has no parameters. */
  public String url(String database) {
    return "jdbc:shardwise:" + vendorUrl(database);
  }

  /** The vendor driver's URL of the cluster's database. It has no parameters. */
  public String plainUrl() {
    return plainUrl(spec.database());
  }

  /** The vendor driver's URL of this database. It has no parameters. */
  public String plainUrl(String database) {
    return "jdbc:" + vendorUrl(database);
  }

  private String vendorUrl(String database) {
    return "clickhouse://" + httpUri().getAuthority() + "/" + Http.encode(database);
  }

  /**
   * Runs statements in the cluster's database, as the user {@code default}. Each has a session of
   * its own, so {@code USE} and {@code SET} are refused. They run as they are written, but for the
   * {@link ShardedCluster#replacements()} of a cluster without Keeper.
   *
   * @throws ClusterException at the first statement that fails
   */
  public void execute(String statements) {
    execute(Script.of(statements));
  }

  /** Runs a script, as {@link #execute(String)} does. */
  public void execute(Script script) {
    ScriptLimits.check(script, spec, backend, number);
    for (Script.Statement statement : script.statements()) {
      Place place = script.place(statement);
      if (standIn == null) {
        place.on(this, () -> send(statement.sql()));
      } else {
        standIn.run(place, statement.sql(), this);
      }
    }
  }

  void send(String statement) {
    Http.post(httpUri(), spec.database(), statement);
  }

  /**
   * Runs one query as it is written. Each row is a list of values in ClickHouse's TabSeparated
   * form, in which NULL is {@code \N}.
   */
  public List<List<String>> query(String sql) {
    return Http.post(httpUri(), spec.database(), sql)
        .lines()
        .map(line -> List.of(line.split("\t", -1)))
        .toList();
  }

  /** The one value that a query returns, in the form that {@link #query} gives. */
  public String value(String sql) {
    List<List<String>> rows = query(sql);
    if (rows.size() != 1 || rows.get(0).size() != 1) {
      throw new ClusterException("Expected one row of one column from: " + sql);
    }
    return rows.get(0).get(0);
  }

  /** Whether it runs. */
  public boolean isRunning() {
    return server.isAlive();
  }

  /** Shuts it down in good order. Its tables stay. */
  public void stop() {
    server.stop();
  }

  /** Ends it at once, as a crash would. Its tables stay. */
  public void kill() {
    server.kill();
  }

  /** Stops it if it runs, starts it, and waits until it answers. */
  public void restart() {
    stop();
    launch();
    awaitReady();
  }

  /** What the server has printed. */
  public String log() {
    return server.log();
  }

  void launch() {
    server.launch(files.server(number), files.users());
  }

  void awaitReady() {
    Polling.awaitAnswer(toString(), server);
  }

  @Override
  public String toString() {
    return "node " + number;
  }
}
