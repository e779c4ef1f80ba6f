package dev.shardwise.lint.advice;

import dev.shardwise.lint.fix.ForwardingCatalog;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks a catalog each question once. So thousands of plans cost few queries, and two plans that are
 * compared rest on the same answers.
 */
final class Memo implements ForwardingCatalog {
  /** For a table whose size is not known, as with DDL. */
  static final long ASSUMED_ROWS = 10_000_000;

  private final Catalog catalog;
  private final boolean isLive;
  private final Map<List<Object>, Object> answers = new ConcurrentHashMap<>();

  Memo(Catalog catalog, boolean isLive) {
    this.catalog = catalog;
    this.isLive = isLive;
  }

  @SuppressWarnings("unchecked") // Each question has one type of answer.
  private <T> T once(Supplier<T> answer, Object... question) {
    return (T) answers.computeIfAbsent(List.of(question), unused -> answer.get());
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Optional<Table> table(TableName name) {
    return once(() -> catalog.table(name), "table", name);
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return once(() -> catalog.distributedOver(local), "distributedOver", local);
  }

  /** A table that is empty, or known only from files, will be filled by its key. */
  @Override
  public Placement placement(Table distributed) {
    Placement found = once(() -> catalog.placement(distributed), "placement", distributed.name());
    return !isLive || found.verdict() == Placement.Verdict.EMPTY ? Placement.VERIFIED : found;
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    return once(() -> catalog.presence(table, cluster, through), "presence", table, cluster);
  }

  @Override
  public Optional<TableSize> size(Table table) {
    Optional<TableSize> known = knownSize(table);
    return known.isEmpty() && table.engine() instanceof Engine.Distributed
        ? Optional.of(new TableSize(ASSUMED_ROWS))
        : known;
  }

  Optional<TableSize> knownSize(Table table) {
    return once(() -> catalog.size(table), "size", table.name());
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return once(() -> catalog.sample(table, columns), "sample", table.name(), columns);
  }

  /** One run's literals say little of a whole shape. */
  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    return OptionalLong.empty();
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    return Locality.UNKNOWN;
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    return once(
        () -> catalog.mayShuffle(distributed, onto), "mayShuffle", distributed.name(), onto);
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    String cluster = ((Engine.Distributed) distributed.engine()).cluster();
    return once(() -> catalog.roundTrip(distributed), "roundTrip", cluster);
  }
}
