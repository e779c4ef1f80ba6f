package dev.shardwise.lint.advice;

import dev.shardwise.lint.fix.ForwardingCatalog;
import dev.shardwise.lint.move.Layout;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The catalog as the driver would see it, once these tables had been moved.
 *
 * @param strays tables whose rows would then no longer lie by their keys
 * @param asked is told each table that a plan looks up
 */
record WhatIf(
    Memo catalog, Map<TableName, Layout> layouts, Set<TableName> strays, Consumer<TableName> asked)
    implements ForwardingCatalog {

  WhatIf(Memo catalog, Map<TableName, Layout> layouts) {
    this(catalog, layouts, Set.of(), name -> {});
  }

  @Override
  public Optional<Table> table(TableName name) {
    asked.accept(name);
    return catalog.table(name).map(this::moved);
  }

  @Override
  public List<Table> tables(String database) {
    return catalog.tables(database).stream()
        .flatMap(table -> table(table.name()).stream())
        .toList();
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return catalog.distributedOver(local).stream()
        .flatMap(table -> table(table.name()).stream())
        .filter(table -> table.engine() instanceof Engine.Distributed)
        .toList();
  }

  private Table moved(Table table) {
    Layout layout = layouts.get(table.name());
    if (layout == null || !(table.engine() instanceof Engine.Distributed engine)) {
      return table;
    }
    return new Table(
        table.name(),
        layout.isCopy()
            ? catalog.table(engine.local()).orElseThrow().engine()
            : new Engine.Distributed(engine.cluster(), engine.local(), layout.key()),
        table.columns());
  }

  private Table today(Table table) {
    return catalog.table(table.name()).orElse(table);
  }

  @Override
  public Placement placement(Table distributed) {
    if (strays.contains(distributed.name())) {
      return new Placement(Placement.Verdict.MISPLACED, "");
    }
    return layouts.containsKey(distributed.name())
        ? Placement.VERIFIED
        : catalog.placement(distributed);
  }

  /** So each plan pays for its validation, as in the driver. */
  @Override
  public boolean provesPlacement() {
    return true;
  }

  @Override
  public PlacementProof proof(Table distributed) {
    return new PlacementProof(placement(distributed), List.of(), false, 0);
  }

  @Override
  public Presence presence(TableName table, String cluster, @Nullable Table through) {
    if (!isCopy(table)) {
      return catalog.presence(table, cluster, through == null ? null : today(through));
    }
    Engine.Distributed was = (Engine.Distributed) catalog.table(table).orElseThrow().engine();
    return was.cluster().equals(cluster) ? Presence.EVERY_NODE : Presence.SOME_NODES;
  }

  @Override
  public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
    return Set.of();
  }

  private boolean isCopy(TableName table) {
    return Layout.EVERY_NODE.equals(layouts.get(table));
  }

  @Override
  public Optional<TableSize> size(Table table) {
    return catalog.size(today(table));
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    return catalog.sample(today(table), columns);
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    return catalog.mayShuffle(today(distributed), onto);
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    return catalog.roundTrip(today(distributed));
  }

  @Override
  public boolean isSlowToValidate(Table distributed) {
    return catalog.isSlowToValidate(today(distributed));
  }
}
