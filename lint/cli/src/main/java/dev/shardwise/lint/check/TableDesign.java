package dev.shardwise.lint.check;

import dev.shardwise.lint.schema.Definition;
import dev.shardwise.lint.schema.ShardingKey;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds Distributed tables whose definitions lead to wrong rows, whatever is asked of them. */
final class TableDesign {
  private final Catalog catalog;
  private final Map<TableName, Created> latest = new LinkedHashMap<>();

  /** {@code isMigration} is whether the statement is among those that have built the catalog. */
  private record Created(
      Definition definition, Variant statement, boolean isMigration, Set<Rule> ignored) {}

  TableDesign(Catalog catalog) {
    this.catalog = catalog;
  }

  void read(Variant statement, String database, boolean isMigration, Set<Rule> ignored) {
    Definition.of(statement.sql(), database, catalog::expandMacros)
        .map(definition -> new Created(definition, statement, isMigration, ignored))
        .filter(this::stillHolds)
        .ifPresent(created -> latest.put(created.definition.name(), created));
  }

  List<Finding> findings() {
    List<Finding> findings = new ArrayList<>();
    for (Created created : latest.values()) {
      if (created.definition.engine() instanceof Engine.Distributed engine
          && catalog.cluster(engine.cluster()).filter(c -> c.shards().size() == 1).isEmpty()) {
        check(created, engine).stream()
            .filter(one -> !created.ignored.contains(one.rule()))
            .forEach(findings::add);
      }
    }
    return findings;
  }

  /** A migration cannot be changed, and a later one may have mended it. */
  private boolean stillHolds(Created created) {
    return !created.isMigration
        || catalog
            .table(created.definition.name())
            .filter(table -> table.engine().equals(created.definition.engine()))
            .isPresent();
  }

  private List<Finding> check(Created created, Engine.Distributed engine) {
    List<Finding> findings = new ArrayList<>();
    Optional<Definition> definition =
        Optional.ofNullable(latest.get(engine.local())).map(Created::definition);
    Engine local =
        definition
            .map(Definition::engine)
            .or(() -> catalog.table(engine.local()).map(Table::engine))
            .orElse(null);
    ShardingKey key = ShardingKey.of(engine);
    // Without a key the table takes no insert, so its loader places the rows.
    if (key.sql().isEmpty() || !(local instanceof Engine.Plain plain)) {
      return findings;
    }
    if (ShardingKey.keepsOneVersion(plain) && key.partsVersionsOf(plain)) {
      findings.add(
          finding(
              created,
              Rule.SPLIT_VERSIONS,
              "%s is a %s, which merges rows with the same (%s) only within a shard. The key %s can send them to different shards, and old versions then stay. Make the key of those columns."
                  .formatted(
                      engine.local(),
                      plain.name(),
                      String.join(", ", plain.sortingKey()),
                      key.sql())));
    }
    if (definition.filter(Definition::sharesKeeperPath).isPresent()) {
      findings.add(
          finding(
              created,
              Rule.SHARED_KEEPER_PATH,
              "The Keeper path of %s has no {shard}, so every shard holds every row. On N shards, %s returns each row N times."
                  .formatted(engine.local(), created.definition.name())));
    }
    return findings;
  }

  private static Finding finding(Created created, Rule rule, String message) {
    Tokens tokens = Tokens.of(created.statement.sql());
    int engine =
        IntStream.range(0, tokens.size())
            .filter(at -> tokens.is(at, "Distributed") && tokens.is(at + 1, "("))
            .findFirst()
            .orElse(0);
    return Finding.of(
        created.statement.place(tokens.start(engine), tokens.end(tokens.closer(engine + 1))),
        rule,
        created.statement.masks().unmask(message));
  }
}
