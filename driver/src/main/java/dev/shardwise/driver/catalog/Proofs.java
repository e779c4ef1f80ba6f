package dev.shardwise.driver.catalog;

import dev.shardwise.driver.ledger.Ledger;
import dev.shardwise.driver.ledger.LedgerSql;
import dev.shardwise.rewriter.SqlQuoting;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.IdentityTests;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The proofs of placement as one statement sees them. Not thread-safe. */
final class Proofs {
  private static final String LAGS =
      "absolute_delay >= getSetting('%1$s') AND getSetting('%1$s') > 0"
          .formatted(LookupSettings.MAX_DELAY);

  private final CatalogView catalog;
  private final PlacementWatches watches;
  private final Wait wait;

  /** A guard's parts and its identities must come from one state, though a check runs meanwhile. */
  private final Map<TableName, PlacementWatch.State> states = new HashMap<>();

  private Predicate<TableName> unproven = table -> false;

  Proofs(CatalogView catalog, PlacementWatches watches, Wait wait) {
    this.catalog = catalog;
    this.watches = watches;
    this.wait = wait;
  }

  PlacementProof proof(Table table) {
    String obstacle = obstacle(table);
    if (obstacle != null) {
      return PlacementProof.none(PlacementCheck.unknown(obstacle));
    }
    PlacementProof proof = state(table).proof();
    if (!unproven.test(table.name())) {
      return proof;
    }
    return PlacementProof.none(
        proof.isWhole()
            ? PlacementCheck.unknown("it could not be proven for this statement")
            : proof.placement());
  }

  /** The last verdict, or null if the table has no proof. */
  @Nullable Placement verdict(Table table) {
    return obstacle(table) != null || state(table).survey().obstacle() != null
        ? null
        : proof(table).placement();
  }

  /** The same, but starts no check. Null too if none has been started. */
  @Nullable Placement knownVerdict(Table table) {
    PlacementWatch watch = obstacle(table) != null ? null : watches.known(subject(table));
    return watch == null || watch.known().survey().obstacle() != null
        ? null
        : watch.known().proof().placement();
  }

  /**
   * One SELECT serves several tables, as each costs the shards more than the rows that it reads.
   */
  IdentityTests identityTests(List<Table> tables) {
    List<List<Table>> groups = new ArrayList<>();
    for (Table table : tables) {
      groups.stream()
          .filter(
              group -> group.stream().allMatch(other -> mayShareTest(local(table), local(other))))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(table), () -> groups.add(new ArrayList<>(List.of(table))));
    }
    List<String> tests = new ArrayList<>();
    for (List<Table> group : groups) {
      List<Ledger> ledgers = group.stream().map(table -> state(table).survey().ledger()).toList();
      tests.add(select(LedgerSql.identityTest(ledgers), "system.tables", "name", group));
      List<Table> lagging = group.stream().filter(table -> state(table).survey().mayLag()).toList();
      if (!lagging.isEmpty()) {
        tests.add(select(LedgerSql.throwIf(LAGS), "system.replicas", "table", lagging));
      }
    }
    return new IdentityTests(
        ProofSubject.areUnchanged(tables.stream().map(this::subject).toList()), tests);
  }

  /** Of two ledgers of one local table, a new one must not vouch for an old one. */
  private static boolean mayShareTest(TableName one, TableName other) {
    return one.database().equals(other.database()) && !one.equals(other);
  }

  private static String select(String test, String from, String column, List<Table> tables) {
    return "SELECT %s FROM %s WHERE database = %s AND %s"
        .formatted(
            test,
            from,
            SqlQuoting.string(local(tables.get(0)).database()),
            Row.among(column, tables.stream().map(table -> local(table).table()).toList()));
  }

  /**
   * Checks these tables now, side by side. Returns those that do not pass the test, or whose check
   * did not end in time.
   */
  Set<TableName> checkAgain(Set<TableName> tables, Predicate<PlacementWatch.State> test) {
    Map<TableName, Function<Wait, PlacementWatch.@Nullable State>> checks = new HashMap<>();
    for (TableName name : tables) {
      catalog
          .table(name)
          .filter(table -> obstacle(table) == null)
          .ifPresent(table -> checks.put(name, watch(table).again()));
    }
    Set<TableName> failed = new HashSet<>(tables);
    checks.forEach(
        (name, check) -> {
          PlacementWatch.State state = check.apply(wait);
          if (state != null) {
            states.put(name, state);
            if (test.test(state)) {
              failed.remove(name);
            }
          }
        });
    return failed;
  }

  /** From now on these tables have no proof. */
  void withdraw(Set<TableName> tables) {
    unproven = unproven.or(tables::contains);
  }

  void withdrawAll() {
    unproven = table -> true;
  }

  PlacementWatch watch(Table table) {
    return watches.of(subject(table));
  }

  PlacementWatch.State state(Table table) {
    return states.computeIfAbsent(table.name(), name -> watch(table).use(wait));
  }

  /** Why no check need be tried, or null. The shards may have more to say. */
  @Nullable String obstacle(Table table) {
    if (!(table.engine() instanceof Engine.Distributed engine) || engine.shardingKey() == null) {
      return "it has no sharding key";
    }
    if (!catalog.version().atLeast(23, 8)) {
      return "a server before 23.8 cannot prove it in a query";
    }
    Table local = catalog.table(engine.local()).orElse(null);
    if (local == null || !(local.engine() instanceof Engine.Plain plain)) {
      return "the initiator shows this user no table " + engine.local() + " that holds rows";
    }
    if (!plain.name().endsWith("MergeTree")) {
      return "its engine " + plain.name() + " has no parts";
    }
    if (catalog.skipsShards(table)) {
      return "its own settings let a read pass over a shard";
    }
    boolean sameKey =
        KeyStorage.namesIn(engine.shardingKey()).stream()
            .allMatch(
                name ->
                    table
                            .column(name)
                            .map(Column::type)
                            .equals(local.column(name).map(Column::type))
                        && (catalog.aliasExpression(table, name).isEmpty()
                            || catalog
                                .aliasExpression(table, name)
                                .equals(catalog.aliasExpression(local, name))));
    return sameKey ? null : "the columns of its sharding key differ in its local table";
  }

  private ProofSubject subject(Table table) {
    Engine.Distributed engine = (Engine.Distributed) table.engine();
    return ProofSubject.of(
        table, engine, catalog.cluster(engine.cluster()).orElse(null), catalog.fingerprint(table));
  }

  private static TableName local(Table table) {
    return ((Engine.Distributed) table.engine()).local();
  }
}
