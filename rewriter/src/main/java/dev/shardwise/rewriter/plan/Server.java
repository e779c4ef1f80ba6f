package dev.shardwise.rewriter.plan;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.syntax.Clauses.Setting;
import dev.shardwise.rewriter.syntax.Span;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How this server behaves for this statement: the one place that knows versions and settings. */
final class Server {
  static final String PREDICATE_PUSHDOWN = "enable_optimize_predicate_expression";
  private static final Set<String> OFF = Set.of("0", "false");

  private final ServerVersion version;
  private final Session session;
  private final Tokens tokens;
  private final List<Setting> written;
  private final List<Span> literalsRead = new ArrayList<>();
  private final boolean newAnalyzer;

  Server(Catalog catalog, Session session, Tokens tokens, Statement statement) {
    this.version = catalog.version();
    this.session = session;
    this.tokens = tokens;
    this.written = statement.settings();
    this.newAnalyzer = readAnalyzer();
  }

  /** The old analyzer runs only the first JOIN on the shards, and sends subqueries as text. */
  boolean newAnalyzer() {
    return newAnalyzer;
  }

  /** Otherwise the server turns EXISTS into an IN. */
  boolean runsExistsOnce() {
    return newAnalyzer
        && version.atLeast(25, 8)
        && !anywhere("execute_exists_as_scalar_subquery", OFF);
  }

  /** Measured: of several reads that one GLOBAL IN is pushed into, all but one get an empty set. */
  boolean sendsPushedSetOnce() {
    return newAnalyzer;
  }

  boolean hasCorrelatedSubqueries() {
    return newAnalyzer && version.atLeast(25, 4);
  }

  boolean hasViewFunction() {
    return version.atLeast(20, 9);
  }

  /** Whether {@code ON 1 = 1} is accepted. */
  boolean joinsOnConstant() {
    return version.atLeast(22, 1);
  }

  /** Reported: {@code pk IN (subquery)} runs it once for the index, and again for the filter. */
  boolean repeatsPrimaryKeySubqueries() {
    return version.atLeast(19, 0) && !version.atLeast(22, 0);
  }

  /** Reported: a query over a trivial view goes to the shards, as if the table stood there. */
  boolean seesThroughTrivialViews() {
    return newAnalyzer && version.atLeast(26, 8);
  }

  /** The server then sends the initiator's copy of a local table, and so loses rows. */
  boolean makesEverythingGlobal() {
    return isOn("prefer_global_in_and_join");
  }

  boolean joinsAnyByDefault() {
    return anywhere("join_default_strictness", Set.of("any", "?"));
  }

  /** The user then counts on work being done shard by shard. */
  boolean leavesShardsUnmerged() {
    return isOn("distributed_group_by_no_merge");
  }

  boolean starIncludes(Column column) {
    return switch (column.kind()) {
      case ORDINARY -> true;
      case MATERIALIZED -> isOn("asterisk_include_materialized_columns");
      case ALIAS -> isOn("asterisk_include_alias_columns");
      case EPHEMERAL -> false;
    };
  }

  boolean widensStars() {
    return isOn("asterisk_include_materialized_columns") || isOn("asterisk_include_alias_columns");
  }

  boolean pushesPredicatesAsText() {
    return !newAnalyzer && !anywhere(PREDICATE_PUSHDOWN, OFF);
  }

  boolean mayChange(String setting) {
    return !"1".equals(session.settings().get("readonly")) && inStatement(setting).isEmpty();
  }

  /** Where the statement has literals whose values were used. */
  List<Span> literalsRead() {
    return literalsRead;
  }

  private boolean readAnalyzer() {
    List<String> values = inStatement("enable_analyzer");
    values.addAll(inStatement("allow_experimental_analyzer"));
    if (!values.isEmpty()) {
      return values.stream().allMatch(value -> value.equals("1") || value.equals("true"));
    }
    for (String compatibility : inStatement("compatibility")) {
      if (compatibility.matches("(1\\d|2[0-3])\\..*|24\\.[12](\\..*)?")) {
        return false;
      }
    }
    String value =
        session
            .settings()
            .getOrDefault("enable_analyzer", session.settings().get("allow_experimental_analyzer"));
    return value == null ? version.atLeast(24, 3) : !OFF.contains(value.toLowerCase(Locale.ROOT));
  }

  private boolean isOn(String setting) {
    return values(setting).stream().anyMatch(value -> !OFF.contains(value));
  }

  private boolean anywhere(String setting, Set<String> wanted) {
    return values(setting).stream().anyMatch(wanted::contains);
  }

  /** A subquery can have SETTINGS of its own, so each value may hold for some part. */
  private List<String> values(String setting) {
    List<String> values = inStatement(setting);
    String inSession = session.settings().get(setting);
    if (inSession != null) {
      values.add(inSession.toLowerCase(Locale.ROOT));
    }
    return values;
  }

  private List<String> inStatement(String name) {
    List<String> values = new ArrayList<>(0);
    for (Setting setting : written) {
      if (setting.name().equals(name)) {
        literalsRead.add(setting.value());
        values.add(
            setting.value().length() == 0
                ? "1"
                : tokens.value(setting.value().from()).toLowerCase(Locale.ROOT));
      }
    }
    return values;
  }
}
