package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.validation.Assumption;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.ColumnSample;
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
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The questions that the planner asked the catalog, what it was told, and what that rested on. */
final class Answers {
  /** For this long, answers are taken to hold while the catalog reports no change. */
  private static final long LEASE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private record Answer(Function<Catalog, ?> question, Object value, List<Assumption> assumptions) {
    static Answer of(Function<Catalog, ?> question, Catalog catalog) {
      assumptionsOf(catalog);
      Object value = question.apply(catalog);
      return new Answer(question, value, assumptionsOf(catalog));
    }

    /** Those since the last call. */
    private static List<Assumption> assumptionsOf(Catalog catalog) {
      return catalog instanceof CatalogView view ? view.takeAssumptions() : List.of();
    }
  }

  private record Question(String method, List<?> arguments) {}

  private record Lease(long epoch, long from) {}

  private final List<Answer> answers;
  private final Set<String> databases;
  private final List<Assumption> assumptions;
  private final boolean missedATable;
  private volatile Lease lease;

  private Answers(List<Answer> answers, Set<String> databases, boolean missedATable, Lease lease) {
    this.answers = answers;
    Set<Assumption> all = new LinkedHashSet<>(64);
    for (Answer answer : answers) {
      all.addAll(answer.assumptions());
    }
    this.assumptions = List.copyOf(all);
    this.databases = databases;
    this.missedATable = missedATable;
    this.lease = lease;
  }

  /**
   * Whether the catalog still says the same.
   *
   * @param epoch the catalog's, from before any question is asked again
   */
  boolean stillHold(Catalog catalog, long epoch) {
    long now = System.nanoTime();
    Lease held = lease;
    if (!missedATable && held.epoch() == epoch && now - held.from() < LEASE_NANOS) {
      return true;
    }
    // In the planner's order, so that nothing is asked that an earlier change makes pointless.
    for (Answer answer : answers) {
      if (!Answer.of(answer.question(), catalog).equals(answer)) {
        return false;
      }
    }
    lease = new Lease(epoch, now);
    return true;
  }

  List<Assumption> assumptions() {
    return assumptions;
  }

  /** Those whose tables the planner asked for. */
  Set<String> databases() {
    return databases;
  }

  int bytes() {
    return 100 * (1 + answers.size() + assumptions.size());
  }

  /** A catalog that notes each question on its way to another. */
  static final class Recorder implements Catalog {
    private final Catalog catalog;
    private final Lease lease;
    private final Map<Question, Answer> answers = new LinkedHashMap<>(64);
    private final Set<String> databases = new HashSet<>();
    private boolean missedATable;

    Recorder(Catalog catalog, long epoch) {
      this.catalog = catalog;
      this.lease = new Lease(epoch, System.nanoTime());
    }

    Answers answers() {
      return new Answers(List.copyOf(answers.values()), Set.copyOf(databases), missedATable, lease);
    }

    /** Notes a fact from outside the catalog that the plan rests on. */
    <T> T restsOn(Supplier<T> fact) {
      return ask(unused -> fact.get(), "fact", fact);
    }

    @Override
    public ServerVersion version() {
      return ask(Catalog::version, "version");
    }

    @Override
    public Optional<Table> table(TableName name) {
      Optional<Table> table = ask(c -> c.table(name), "table", name);
      missedATable |= table.isEmpty();
      databases.add(name.database());
      return table;
    }

    @Override
    public Optional<String> sqlFunction(String name) {
      return ask(c -> c.sqlFunction(name), "sqlFunction", name);
    }

    @Override
    public ViewAccess access(Table view) {
      return ask(c -> c.access(view), "access", view.name());
    }

    @Override
    public Optional<String> aliasExpression(Table table, String column) {
      return ask(c -> c.aliasExpression(table, column), "aliasExpression", table.name(), column);
    }

    @Override
    public List<Table> tables(String database) {
      databases.add(database);
      return ask(c -> c.tables(database), "tables", database);
    }

    @Override
    public List<Table> distributedOver(TableName local) {
      return ask(c -> c.distributedOver(local), "distributedOver", local);
    }

    @Override
    public Optional<Cluster> cluster(String name) {
      return ask(c -> c.cluster(name), "cluster", name);
    }

    @Override
    public String expandMacros(String clusterName) {
      return ask(c -> c.expandMacros(clusterName), "expandMacros", clusterName);
    }

    @Override
    public Placement placement(Table distributed) {
      return ask(c -> c.placement(distributed), "placement", distributed.name());
    }

    @Override
    public Placement knownPlacement(Table distributed) {
      return ask(c -> c.knownPlacement(distributed), "knownPlacement", distributed.name());
    }

    @Override
    public boolean provesPlacement() {
      return catalog.provesPlacement();
    }

    @Override
    public PlacementProof proof(Table distributed) {
      return ask(c -> c.proof(distributed), "proof", distributed.name());
    }

    @Override
    public Presence presence(TableName table, String cluster, @Nullable Table through) {
      return ask(
          c -> c.presence(table, cluster, through), "presence", table, cluster, through == null);
    }

    @Override
    public Set<String> clockColumns(TableName table, String cluster, @Nullable Table through) {
      return ask(
          c -> c.clockColumns(table, cluster, through),
          "clockColumns",
          table,
          cluster,
          through == null);
    }

    @Override
    public Locality locality(Keys left, Keys right) {
      return ask(c -> c.locality(left, right), "locality", left, right);
    }

    @Override
    public List<String> versionColumns(Table table) {
      return ask(c -> c.versionColumns(table), "versionColumns", table.name());
    }

    @Override
    public Map<String, ColumnSample> sample(Table table, Set<String> columns) {
      return ask(c -> c.sample(table, columns), "sample", table.name(), columns);
    }

    @Override
    public OptionalLong rowsToRead(Table table, String condition) {
      return ask(c -> c.rowsToRead(table, condition), "rowsToRead", table.name(), condition);
    }

    @Override
    public boolean mayShuffle(Table distributed, String onto) {
      return ask(c -> c.mayShuffle(distributed, onto), "mayShuffle", distributed.name(), onto);
    }

    @Override
    public Optional<Duration> roundTrip(Table distributed) {
      return ask(c -> c.roundTrip(distributed), "roundTrip", distributed.name());
    }

    @Override
    public boolean isSlowToValidate(Table distributed) {
      return ask(c -> c.isSlowToValidate(distributed), "isSlowToValidate", distributed.name());
    }

    @Override
    public boolean mayCallCluster(String cluster) {
      return ask(c -> c.mayCallCluster(cluster), "mayCallCluster", cluster);
    }

    @Override
    public Optional<TableSize> size(Table table) {
      return ask(c -> c.size(table), "size", table.name());
    }

    /** A question that is repeated gets its first answer, so that one plan sees one catalog. */
    private <T> T ask(Function<Catalog, T> question, String method, Object... arguments) {
      Answer answer =
          answers.computeIfAbsent(
              new Question(method, Arrays.asList(arguments)), key -> Answer.of(question, catalog));
      @SuppressWarnings("unchecked") // The key holds the method, and so fixes the type.
      T value = (T) answer.value();
      return value;
    }
  }
}
