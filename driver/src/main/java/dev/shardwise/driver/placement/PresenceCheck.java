package dev.shardwise.driver.placement;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.schema.ServerInfo;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks each node of a cluster whether it has a table, and whether that holds the same rows. Counts
 * tell neither: copies are merged at different times, and the parts of a table can be equally
 * large.
 */
public record PresenceCheck(Table table, Target target) {
  private static final Logger LOG = LoggerFactory.getLogger(PresenceCheck.class);

  /** These hold no rows of their own to compare, but read those of tables on their node. */
  private static final Set<String> READABLE =
      Set.of("Join", "Merge", "Buffer", "MaterializedView", "Alias");

  /** A validation may hash so many rows of a table that has no parts. */
  private static final long SMALL = 100_000;

  /** The table on one node. */
  private record Copy(String engine, String clause, String uuid, long rows) {}

  /** {@code last} is the verdict before, which is kept if its witness holds. */
  public Copies verdict(
      @Nullable Copies last,
      NodeDirectory directory,
      ShardQueries queries,
      ServerVersion version,
      long maxRows) {
    try {
      Witness witness = last == null ? null : last.witness();
      if (last != null
          && witness != null
          && !Witness.holding(List.of(witness), target, directory, queries).isEmpty()) {
        return last;
      }
      Copies found =
          directory.use(target, queries, nodes -> verdict(nodes, queries, version, maxRows));
      return found.presence() == Presence.UNKNOWN ? Copies.unknownAfter(last) : found;
    } catch (SQLException e) {
      LOG.debug("Could not ask the nodes of {} for {}", target.cluster(), table.name(), e);
      return Copies.unknownAfter(last);
    }
  }

  private Copies verdict(Nodes nodes, ShardQueries queries, ServerVersion version, long maxRows)
      throws SQLException {
    Question description = described("engine", "engine_full", "uuid", "ifNull(total_rows, 0)");
    Replies replies = nodes.askWithInitiator(queries, List.of(description));
    List<Copy> copies =
        replies
            .of(description)
            .map(row -> new Copy(row.text(0), row.text(1), row.text(2), row.number(3)))
            .toList();
    if (copies.size() < replies.nodes().size()) {
      return Copies.of(Presence.SOME_NODES);
    }
    Row own = replies.of(nodes.initiatorIn(replies), description).get(0);
    String engine = own.text(0);
    Engine.Plain plain = new Engine.Plain(engine, List.of());
    boolean readable = plain.storesRows() || READABLE.contains(engine);
    if (areReplicas(copies, nodes, queries) || !(readable || engine.equals("Set"))) {
      return Copies.of(Presence.EVERY_NODE);
    }
    long rows = copies.stream().mapToLong(Copy::rows).max().orElse(0);

    if (!readable) {
      // A Set cannot be read, and only grows.

      Set<Long> counts =
          copies.stream().map(Copy::rows).collect(Collectors.toCollection(HashSet::new));
      if (counts.size() == 1) {
        return witnessed(
            nodes,
            Set.of(),
            new Witness(table.name(), description, Witness.answers(replies, description)));
      }
      counts.remove(own.number(3));
      return Copies.of(counts.equals(Set.of(0L)) ? Presence.SOME_NODES : Presence.DIFFERENT_ROWS);
    }
    if (rows > maxRows) {
      return Copies.of(Presence.UNKNOWN);
    }
    RowHashes hashes = RowHashes.of(table, plain.mergesRows(), rows, queries);
    Question question = cheapWitness(nodes, version, engine);
    question =
        question != null
            ? question
            : rows <= SMALL
                ? hashes.digest()
                : engine.equals("Join")
                    ? described("uuid", "ifNull(total_rows, 0)", "ifNull(total_bytes, 0)")
                    : null;
    Witness witness = question == null ? null : take(nodes, question, hashes, rows, queries);
    Copies compared = hashes.compare(nodes, queries);
    return compared.presence() == Presence.EVERY_NODE
        ? witnessed(nodes, compared.clockColumns(), witness)
        : compared;
  }

  /** Parts tell a change without a row being read. */
  private @Nullable Question cheapWitness(Nodes nodes, ServerVersion version, String engine) {
    PartSource source = engine.endsWith("MergeTree") ? PartSource.of(nodes, version) : null;
    return source == null ? null : source.questions(List.of(table.name()), true).get(0);
  }

  /** The index may be closed to a user with a row policy. */
  private @Nullable Witness take(
      Nodes nodes, Question question, RowHashes hashes, long rows, ShardQueries queries)
      throws SQLException {
    try {
      return Witness.take(table.name(), nodes, question, queries);
    } catch (SQLException e) {
      if (!ErrorCodes.isForbidden(e)) {
        throw e;
      }
      return rows <= SMALL ? Witness.take(table.name(), nodes, hashes.digest(), queries) : null;
    }
  }

  private static Copies witnessed(
      Nodes nodes, Set<String> clockColumns, @Nullable Witness witness) {
    boolean validates = witness != null && nodes.unreached() == null;
    return new Copies(Presence.EVERY_NODE, clockColumns, validates ? witness : null, !validates);
  }

  private Question described(String... values) {
    return new Question(
        List.of(values), Source.TABLES, Row.naming("name", List.of(table.name())), "");
  }

  /** Tables with one Keeper path are one table, however far any of them lags. */
  private static boolean areReplicas(List<Copy> copies, Nodes nodes, ShardQueries queries) {
    Set<String> paths = copies.stream().map(PresenceCheck::keeperPath).collect(Collectors.toSet());
    String path = paths.iterator().next();
    if (paths.size() > 1 || path.isEmpty()) {
      return false;
    }
    List<String> macros = new ArrayList<>();
    ServerInfo.expand(
        path,
        macro -> {
          macros.add("getMacro(" + Quoting.string(macro) + ")");
          return null;
        });
    try {
      return macros.isEmpty()
          || Stream.concat(
                      nodes
                          .each(queries, NodeFinder.ONE_ROW, "_row", macros, Map.of())
                          .values()
                          .stream(),
                      Stream.of(queries.fromInitiator("system.one", macros.toArray(String[]::new))))
                  .distinct()
                  .count()
              == 1;
    } catch (SQLException e) {
      LOG.debug("Could not expand the macros of a Keeper path", e);
      return false;
    }
  }

  /** With the macros left in that the node's configuration defines; empty if there is none. */
  private static String keeperPath(Copy copy) {
    Tokens clause = Tokens.of(copy.clause());
    if (!new Engine.Plain(copy.engine(), List.of()).replicated()
        || clause.kind(2) != TokenKind.STRING) {
      return "";
    }
    return clause.value(2).replace("{uuid}", copy.uuid()).replaceAll("\\{(database|table)}", "*");
  }
}
