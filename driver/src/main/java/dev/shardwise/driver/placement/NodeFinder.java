package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.LookupSettings;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.rewriter.catalog.Cluster;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the nodes of a cluster, and the cheapest routes to all of them that the user may take. */
record NodeFinder(Target target, ShardQueries queries) {
  private static final int MOST_REPLICAS = 16;

  /** So many random choices all miss a second replica once in 30,000 times. */
  private static final int DRAWS = 16;

  static final String ONE_ROW = "SELECT 'one' AS _row";

  Nodes find() throws SQLException {
    Nodes nodes = reach(queries.fromInitiator("system.one", Node.SERVER).get(0).text(0));
    Set<Source> readable = new HashSet<>();
    for (Source table :
        nodes.hasReplicas() ? List.of(Source.PARTS, Source.REPLICAS) : List.of(Source.PARTS)) {
      if (mayRead(nodes, table)) {
        readable.add(table);
      }
    }
    return new Nodes(
        target, nodes.routes(), nodes.all(), nodes.initiator(), nodes.unreached(), readable);
  }

  private Nodes reach(String initiator) throws SQLException {
    Cluster layout = target.layout();
    // Without the layout, nothing tells which shard a node of clusterAllReplicas belongs to.
    if (!target.byDefaultDatabase() && (layout != null || target.through() == null)) {
      try {
        Route.Direct direct = direct(layout);
        return found(
            List.of(direct),
            Nodes.each(direct, queries, direct.reading(target, Source.ONE), List.of(), Map.of())
                .keySet(),
            initiator);
      } catch (SQLException e) {
        if (target.through() == null || !ErrorCodes.isForbidden(e)) {
          throw e;
        }
      }
    }
    Set<Node> all = new HashSet<>(nodesOn(route(Map.of())));
    int shards = all.size();
    List<Route> routes = new ArrayList<>(List.of(route(Map.of())));
    if (layout == null || layout.hasReplicas()) {
      List<Route> others = otherReplicas(all);
      routes.addAll(all.size() > shards ? others : List.of());
    }
    boolean complete =
        (layout == null || replicas(layout).count() == all.size())
            && (all.size() == shards || routes.size() > 1);
    if (complete) {
      return found(routes, all, initiator);
    }
    String grants =
        layout == null ? "REMOTE ON *.* and SELECT ON system.clusters" : "REMOTE ON *.*";
    return new Nodes(
        target,
        routes.subList(0, 1),
        List.copyOf(all),
        initiator,
        "not every replica can be checked; GRANT " + grants + " would let each be",
        Set.of());
  }

  /** Adds the replicas that can be found. Returns the routes to them, if the user may choose. */
  private List<Route> otherReplicas(Set<Node> all) throws SQLException {
    LookupSettings settings = queries.settings();
    if (!settings.changeable() || !settings.serverHas("load_balancing_first_offset")) {
      int shards = all.size();
      for (int draw = 1; draw < DRAWS && all.size() == shards && target.layout() == null; draw++) {
        all.addAll(nodesOn(route(Map.of())));
      }
      return List.of();
    }
    List<Route> routes = new ArrayList<>();
    Set<Node> chosen = new HashSet<>();
    while (routes.size() < MOST_REPLICAS
        && chosen.addAll(nodesOn(route(Route.choosing(routes.size()))))) {
      routes.add(route(Route.choosing(routes.size())));
    }
    all.addAll(chosen);
    // A constraint on settings shows only now.
    return queries.settings().changeable() ? routes : otherReplicas(all);
  }

  /**
   * To one replica of each shard. With no settings, that is the one which a statement would get.
   */
  private Route route(Map<String, String> settings) {
    return target.byDefaultDatabase()
        ? new Route.InDefaultDatabase(settings)
        : new Route.Through(settings);
  }

  private static Route.Direct direct(@Nullable Cluster layout) throws SQLException {
    if (layout == null || !layout.hasReplicas()) {
      return new Route.Direct(layout == null ? "clusterAllReplicas" : "cluster", List.of());
    }
    if (replicas(layout).distinct().count() < replicas(layout).count()) {
      throw new SQLException("one server is a replica of several shards");
    }
    List<Integer> shardOfNode = new ArrayList<>();
    for (int shard = 1; shard <= layout.shards().size(); shard++) {
      shardOfNode.addAll(
          Collections.nCopies(layout.shards().get(shard - 1).replicas().size(), shard));
    }
    return new Route.Direct("clusterAllReplicas", shardOfNode);
  }

  private Nodes found(List<Route> routes, Set<Node> all, String initiator) throws SQLException {
    Cluster layout = target.layout();
    if (layout != null && replicas(layout).count() != all.size()) {
      throw new SQLException("the nodes that answered are not those of its cluster");
    }
    return new Nodes(target, List.copyOf(routes), List.copyOf(all), initiator, null, Set.of());
  }

  private Set<Node> nodesOn(Route route) throws SQLException {
    return Nodes.each(route, queries, route.running(target, ONE_ROW, "_row"), List.of(), Map.of())
        .keySet();
  }

  /** The user's own grant counts, and so does that of the account by which shards are asked. */
  private boolean mayRead(Nodes nodes, Source table) throws SQLException {
    try {
      queries.fromInitiator(table.sql() + " WHERE database = ''", "database");
      nodes.ask(
          queries,
          List.of(new Question(List.of("database"), table, "database = ''", "")),
          Map.of());
      return true;
    } catch (SQLException e) {
      if (ErrorCodes.isForbidden(e) || ErrorCodes.of(e) == ErrorCodes.UNKNOWN_TABLE) {
        return false;
      }
      throw e;
    }
  }

  private static Stream<String> replicas(Cluster layout) {
    return layout.shards().stream().flatMap(shard -> shard.replicas().stream());
  }
}
