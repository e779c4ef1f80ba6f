package dev.shardwise.testkit;

import static dev.shardwise.testkit.backend.Xml.element;
import static dev.shardwise.testkit.backend.Xml.replacing;
import static dev.shardwise.testkit.backend.Xml.text;
import static java.util.stream.Collectors.joining;

import dev.shardwise.rewriter.text.Quoting;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The configuration that a node has on either back end. */
final class ConfigFiles {
  private final ClusterSpec spec;
  private final List<InetSocketAddress> peers;

  ConfigFiles(ClusterSpec spec, List<InetSocketAddress> peers) {
    this.spec = spec;
    this.peers = peers;
  }

  /** Elements for the server's configuration file. */
  String server(int node) {
    return element("remote_servers", each(spec.clusters().entrySet(), this::cluster))
        + element("macros", texts(Macros.of(spec, node).values()))
        + element(
            "query_log",
            text("database", "system"),
            text("table", "query_log"),
            // The kit flushes the log when it reads it; until then an idle node stays idle.
            text("flush_interval_milliseconds", 60_000));
  }

  /** The whole users file. */
  String users() {
    Map<String, String> defaults = new TreeMap<>();
    defaults.put("log_queries", "1");
    // A test reads what it has just written, and the embedded engine never sends in the background.
    defaults.put("insert_distributed_sync", "1");
    defaults.putAll(spec.settings());
    return element(
        "clickhouse",
        element("profiles", element("default", texts(defaults)), each(spec.users(), this::profile)),
        element(
            "users",
            // The official image gives this user an empty password, which no_password cannot join.
            replacing("default", account("default", ""), text("access_management", 1)),
            each(spec.users(), this::user)),
        element("roles", each(spec.users(), ConfigFiles::roles)),
        element("quotas", element("default")));
  }

  private String cluster(Map.Entry<String, List<Shard>> cluster) {
    List<Shard> shards = cluster.getValue();
    List<String> databases =
        spec.defaultDatabases()
            .getOrDefault(cluster.getKey(), Collections.nCopies(shards.size(), ""));
    return element(
        cluster.getKey(),
        each(
            IntStream.range(0, shards.size()).boxed().toList(),
            at -> shard(shards.get(at), databases.get(at))));
  }

  private String shard(Shard shard, String database) {
    return element(
        "shard",
        text("weight", shard.weight()),
        text("internal_replication", spec.internalReplication()),
        each(shard.nodes(), node -> replica(node, database)));
  }

  private String replica(int node, String database) {
    InetSocketAddress peer = peers.get(node - 1);
    return element(
        "replica",
        text("host", peer.getHostString()),
        text("port", peer.getPort()),
        database.isEmpty() ? "" : text("default_database", database));
  }

  private String profile(User user) {
    return element(profileName(user), text("profile", "default"), texts(user.settings));
  }

  private String user(User user) {
    String grants =
        grants(user.grants) + grants(user.roles.keySet().stream().map(Quoting::name).toList());
    return element(
        user.name,
        account(profileName(user), user.password),
        grants.isEmpty() ? "" : element("grants", grants),
        rowFilters(user));
  }

  private static String roles(User user) {
    return each(
        user.roles.entrySet(),
        role -> element(role.getKey(), element("grants", grants(role.getValue()))));
  }

  private static String grants(List<String> privileges) {
    return each(privileges, privilege -> text("query", "GRANT " + privilege));
  }

  private static String rowFilters(User user) {
    Map<String, String> tablesByDatabase = new TreeMap<>();
    for (User.RowFilter filter : user.filters) {
      tablesByDatabase.merge(
          filter.database(),
          element(filter.table(), text("filter", filter.condition())),
          String::concat);
    }
    String databases =
        each(tablesByDatabase.entrySet(), tables -> element(tables.getKey(), tables.getValue()));
    return databases.isEmpty() ? "" : element("databases", databases);
  }

  /** The official image has a profile named readonly, which a user of that name must not get. */
  private static String profileName(User user) {
    return user.name + "_profile";
  }

  private static String account(String profile, String password) {
    // Not an empty password: clickhouse-jdbc 0.9 sends a wrong one when the URL has none.
    return (password.isEmpty() ? element("no_password") : text("password", password))
        + element("networks", text("ip", "::/0"))
        + text("profile", profile)
        + text("quota", "default");
  }

  private static String texts(Map<String, String> values) {
    return each(values.entrySet(), entry -> text(entry.getKey(), entry.getValue()));
  }

  private static <T> String each(Collection<T> items, Function<T, String> write) {
    return items.stream().map(write).collect(joining());
  }
}
