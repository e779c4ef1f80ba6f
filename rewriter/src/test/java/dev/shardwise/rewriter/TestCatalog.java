package dev.shardwise.rewriter;

import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.ColumnSample;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Presence;
import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.TableSize;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A catalog in memory, for tests of what the planner writes. The cluster tests judge the rows. */
public final class TestCatalog implements Catalog {
  private static final Map<String, Long> DISTINCT_VALUES =
      Map.of("cust", 2_000_000L, "region", 200L, "page", 1_000L, "day", 365L, "tier", 3L);

  final List<String> conditionsAsked = new ArrayList<>();
  final Map<String, Placement> placements = new HashMap<>();
  final List<String> placementsAsked = new ArrayList<>();
  final Map<String, Presence> presences = new HashMap<>();
  final Map<String, Set<String>> clockColumns = new HashMap<>();
  boolean proves;
  int shards = 4;
  long scale = 1;
  ServerVersion version = ServerVersion.TESTED;

  private final Map<TableName, Table> tables = new LinkedHashMap<>();
  private final Map<String, Long> rows = new HashMap<>();

  public TestCatalog() {
    sharded(
        "student",
        "main",
        "id",
        100,
        "id UInt32, name String, cls UInt32, initial String MATERIALIZED");
    sharded("score", "main", "id", 300, "id UInt32, score UInt32, course UInt32");
    sharded("fee", "main", "student_id", 50, "student_id UInt32, amount UInt32");
    sharded("attendance", "main", "cityHash64(id)", 70, "id UInt32, days UInt32");
    sharded("course", "main", "rand()", 12, "course UInt32, title String, teacher UInt32");
    sharded("enrolment", "main", "cityHash64(id, course)", 200, "id UInt32, course UInt32");
    sharded("grade", "main", "cityHash64(id, course)", 150, "id UInt32, course UInt32");
    sharded("wide", "main", "id", 60, "id UInt64, x UInt32");
    sharded("locker", "twin", "id", 60, "id UInt32, floor UInt32");
    sharded("bus", "reversed", "id", 60, "id UInt32, line UInt32");
    sharded("imported", "main", "id", 50, "id UInt32, origin UInt32");
    sharded("odd`? name", "main", "id", 50, "id UInt32");
    sharded(
        "orders", "main", "cust", 8_000_000, "id UInt64, cust UInt64, amount UInt32, day UInt16");
    sharded("customer", "main", "cust", 2_000_000, "cust UInt64, region UInt16, name String");
    sharded("visit", "main", "rand()", 4_000_000, "cust UInt64, page UInt16, referrer String");
    sharded("vip", "main", "rand()", 2_000, "cust UInt64, tier UInt8");
    sharded("guarded", "other_user", "id", 60, "id UInt32");
    add("versions_l", "ReplacingMergeTree ORDER BY id", 10, "id UInt32, city String");
    add("versions", "Distributed(main, db, versions_l, rand())", 40, "id UInt32, city String");
    TableName names = new TableName("db", "names");
    tables.put(
        names,
        new Table(
            names,
            Engine.dictionary("SOURCE(CLICKHOUSE(TABLE student_l))", "db"),
            List.of(Column.of("id", "UInt64"), Column.of("name", "String"))));
    placements.put("imported", new Placement(Placement.Verdict.MISPLACED, "37 rows"));
    add("holiday", "MergeTree ORDER BY day", 4, "day UInt32, label String");
    add("calendar", "MergeTree ORDER BY day", 73_000, "day UInt16, week UInt16");
    add("shortlist", "MergeTree ORDER BY id", 30, "id UInt32");
    add("events", "MergeTree ORDER BY id", 1_000_000, "id UInt32, kind UInt32");
    add("blocked", "Set", 0, "id UInt32");
    add("class_name", "Join(ANY, LEFT, cls)", 5, "cls UInt32, label String");
    presences.put("class_name", Presence.SOME_NODES);
    add("merged", "Merge('db', '^(score|fee)$')", 0, "id UInt32");
    presences.put("shortlist", Presence.SOME_NODES);
    view("passed", "SELECT id, score FROM db.score WHERE score > 40");
    view(
        "pairs",
        "SELECT s.id AS id, title FROM db.student AS s JOIN db.course AS k ON s.cls = k.course");
    view(
        "taught",
        "SELECT id FROM db.student WHERE cls IN (SELECT course FROM db.course WHERE teacher = {by:UInt32})");
    view("recent", "SELECT id, kind FROM db.events");
    view(
        "broken",
        "SELECT s.id FROM db.student AS s GLOBAL RIGHT JOIN db.course AS k ON s.cls = k.course");
  }

  private void sharded(String name, String cluster, String key, long size, String columns) {
    add(
        name + "_l",
        "MergeTree ORDER BY " + columns.substring(0, columns.indexOf(' ')),
        size / 4,
        columns);
    add(name, "Distributed('" + cluster + "', 'db', '" + name + "_l', " + key + ")", size, columns);
  }

  private void add(String name, String engine, long size, String columns) {
    TableName full = new TableName("db", name);
    tables.put(
        full,
        new Table(
            full,
            Engine.parse(engine, "db", macro -> macro),
            Arrays.stream(columns.split(", ")).map(TestCatalog::column).toList()));
    rows.put(name, size);
  }

  private static Column column(String definition) {
    String[] words = definition.split(" ", -1);
    return new Column(
        words[0],
        words[1],
        words.length > 2 ? Column.Kind.valueOf(words[2]) : Column.Kind.ORDINARY);
  }

  private void view(String name, String select) {
    TableName full = new TableName("db", name);
    tables.put(full, new Table(full, new Engine.View(select), List.of()));
  }

  /** Only {@code broken} runs with its owner's rights. */
  @Override
  public ViewAccess access(Table view) {
    return view.name().table().equals("broken") ? ViewAccess.OTHER_RIGHTS : ViewAccess.SAME;
  }

  @Override
  public Optional<String> sqlFunction(String name) {
    return Optional.ofNullable(
        Map.of(
                "isTaught", "x -> x IN (SELECT course FROM db.course)",
                "areSame", "(x, y) -> x = y",
                "looksUp", "x -> (SELECT max(id) FROM db.score WHERE course = x)")
            .get(name));
  }

  @Override
  public boolean provesPlacement() {
    return proves;
  }

  /** {@code imported} is partitioned by {@code origin}. */
  @Override
  public PlacementProof proof(Table distributed) {
    String name = distributed.name().table();
    List<String> partitions = name.equals("imported") ? List.of("origin") : List.of();
    return new PlacementProof(placement(distributed), partitions, true, 0);
  }

  @Override
  public ServerVersion version() {
    return version;
  }

  @Override
  public Optional<Table> table(TableName name) {
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public List<Table> tables(String database) {
    return List.copyOf(tables.values());
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return tables.values().stream()
        .filter(
            table ->
                table.engine() instanceof Engine.Distributed engine && engine.local().equals(local))
        .toList();
  }

  @Override
  public Optional<Cluster> cluster(String name) {
    List<String> hosts =
        IntStream.range(0, shards)
            .mapToObj(
                at -> Character.toString('a' + (name.equals("reversed") ? shards - 1 - at : at)))
            .toList();
    return Optional.of(
        new Cluster(
            hosts.stream()
                .map(
                    host ->
                        new Cluster.Shard(
                            1,
                            List.of(host),
                            Set.of(name.equals("other_user") ? "guest" : "default")))
                .toList()));
  }

  @Override
  public Placement placement(Table distributed) {
    placementsAsked.add(distributed.name().table());
    return knownPlacement(distributed);
  }

  @Override
  public Placement knownPlacement(Table distributed) {
    return placements.getOrDefault(distributed.name().table(), Placement.VERIFIED);
  }

  @Override
  public Presence presence(TableName table, String cluster, Table through) {
    return presences.getOrDefault(table.table(), Presence.EVERY_NODE);
  }

  @Override
  public Set<String> clockColumns(TableName table, String cluster, Table through) {
    return clockColumns.getOrDefault(table.table(), Set.of());
  }

  @Override
  public boolean mayShuffle(Table distributed, String onto) {
    return true;
  }

  @Override
  public Optional<Duration> roundTrip(Table distributed) {
    return Optional.empty();
  }

  @Override
  public boolean isSlowToValidate(Table distributed) {
    return false;
  }

  @Override
  public boolean mayCallCluster(String cluster) {
    return true;
  }

  @Override
  public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
    Map<String, ColumnSample> samples = new HashMap<>();
    long size = rows.getOrDefault(table.name().table(), 0L);
    columns.stream()
        .filter(DISTINCT_VALUES::containsKey)
        .forEach(
            column ->
                samples.put(
                    column, new ColumnSample(Math.min(size, DISTINCT_VALUES.get(column)), 8)));
    return samples;
  }

  /** Only {@code orders} has an index, and its ids count from 0. */
  @Override
  public OptionalLong rowsToRead(Table table, String condition) {
    conditionsAsked.add(condition);
    Matcher range = Pattern.compile("\\(`id` BETWEEN (\\d+) AND (\\d+)\\)").matcher(condition);
    return table.name().table().equals("orders") && range.matches()
        ? OptionalLong.of(Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)))
        : OptionalLong.empty();
  }

  @Override
  public Optional<TableSize> size(Table table) {
    return Optional.ofNullable(rows.get(table.name().table()))
        .map(count -> new TableSize(count * scale));
  }

  @Override
  public Locality locality(Keys left, Keys right) {
    return Locality.UNKNOWN;
  }

  @Override
  public Optional<String> aliasExpression(Table table, String column) {
    return Optional.empty();
  }

  @Override
  public String expandMacros(String clusterName) {
    return clusterName;
  }

  @Override
  public List<String> versionColumns(Table table) {
    return List.of();
  }
}
