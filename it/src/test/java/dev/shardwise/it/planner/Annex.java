package dev.shardwise.it.planner;

import dev.shardwise.it.Fixture;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.testkit.Script;
import dev.shardwise.testkit.ShardedCluster;
import java.util.stream.Collectors;

/** Further tables and views on the fixture's cluster: {@code annex}, and {@code annex_truth}. */
public final class Annex {
  /** A URL parameter under which the first plan waits for its placement verdicts. */
  public static final String AWAIT_PLACEMENT = "shardwise.verify_wait=60s";

  /** A URL parameter that applies every optimisation wherever it is right, whatever the sizes. */
  public static final String FORCE_OPTIMISATIONS = "shardwise.small_table_rows=0";

  /** The rules that recast a query, and so can take the place of the others, as a list of ids. */
  public static final String RECASTING =
      Options.DEFAULTS.withoutRecasting().disabled().stream()
          .map(Rule::id)
          .sorted()
          .collect(Collectors.joining(","));

  private static boolean installed;

  private Annex() {}

  /** The fixture's cluster, with the annex in it. */
  public static synchronized ShardedCluster cluster() {
    ShardedCluster cluster = Fixture.cluster();
    if (!installed) {
      Script schema = Script.resource("planner/annex-every-node.sql");
      cluster.nodes().forEach(node -> node.execute(schema));
      String middle =
          "CREATE TABLE annex.tier_mid AS annex.tier_l ENGINE = Distributed(%s, annex, tier_l, intDiv(id, 2))";
      cluster.node(1).execute(middle.formatted("pair"));
      cluster.node(2).execute(middle.formatted("single"));
      cluster.node(1).execute(Script.resource("planner/annex-first-node.sql"));
      installed = true;
    }
    return cluster;
  }

  /** The host and HTTP port of its first node. */
  public static String server() {
    return cluster().node(1).httpUri().getAuthority();
  }

  /** The query over the one-node copies. A call of cluster() or remote() becomes the table. */
  static String forTruth(String sql) {
    String call = "(?:cluster|clusterAllReplicas|remote)\\('?[^',]*(?:,[\\d.:]+)*'?, ";
    String tables =
        sql.replaceAll(call + "'?(\\w+)'?(?:\\.|, '?)(\\w+)_l'?(?:, \\w+)?\\)", "$1.$2");
    return Fixture.forTruth(tables).replaceAll("\\bannex\\b", "annex_truth");
  }
}
