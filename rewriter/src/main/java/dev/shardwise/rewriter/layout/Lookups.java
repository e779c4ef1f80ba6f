package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the calls of {@code dictGet} and {@code joinGet} may be computed. Each reads a table of its
 * own node, so one that the shards cannot answer as the initiator does must stay there.
 */
public final class Lookups {
  /** The database that a shard takes a bare name for. */
  private static final String OF_THE_SHARDS = "default";

  private final Presences presences;

  Lookups(Presences presences) {
    this.presences = presences;
  }

  /** Whether the name needs its database, and can be given it without changing a label. */
  public boolean mayQualify(LookupCall call) {
    return lacksDatabase(call)
        && call.select().lookups().stream()
            .noneMatch(other -> other.bare() && (!other.text().own() || other.showsInLabel()));
  }

  /** Why one of them must be computed on the initiator, or null. */
  public @Nullable Reason needOfInitiator(Collection<LookupCall> calls) {
    for (LookupCall call : calls) {
      Table table = table(call);
      if (table != null && presences.of(table) == Presence.SOME_NODES) {
        return Phrase.NOT_ON_EVERY_SHARD.of(table.name());
      }
      if (table != null && lacksDatabase(call) && !mayQualify(call)) {
        return Phrase.LOOKUP_LACKS_DATABASE.of(table.name());
      }
    }
    return null;
  }

  /** A table that one of them reads, and of which each node has other rows; or null. */
  public @Nullable Table split(Collection<LookupCall> calls) {
    return calls.stream()
        .flatMap(call -> Stream.ofNullable(table(call)))
        .filter(table -> presences.of(table) == Presence.DIFFERENT_ROWS)
        .findFirst()
        .orElse(null);
  }

  /** The server adds it in the definition of a view, and to a dictionary with no IN or JOIN. */
  private boolean lacksDatabase(LookupCall call) {
    return call.bare()
        && (presences.context().hasInOrJoin() || call.readsJoinTable())
        && call.select().text().own()
        && !call.text().database().equals(OF_THE_SHARDS)
        && table(call) != null;
  }

  /** A dictionary of the server's configuration is not in the catalog. */
  private @Nullable Table table(LookupCall call) {
    TableName name = call.table();
    return name == null || presences.tables().isEmpty()
        ? null
        : presences
            .context()
            .catalog()
            .table(name)
            .filter(table -> table.engine() instanceof Engine.Lookup)
            .orElse(null);
  }
}
