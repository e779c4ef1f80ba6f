package dev.shardwise.driver.planning;

import com.github.benmanes.caffeine.cache.Ticker;
import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.config.Mode;
import dev.shardwise.driver.lookup.LookupException;
import dev.shardwise.driver.lookup.Wait;
import dev.shardwise.driver.lookup.WaitingConnections;
import dev.shardwise.driver.session.SessionState;
import dev.shardwise.driver.session.SessionTracker;
import dev.shardwise.driver.totals.Total;
import dev.shardwise.driver.validation.Assumption;
import dev.shardwise.driver.validation.Report;
import dev.shardwise.driver.validation.Validator;
import dev.shardwise.driver.vendor.Vendor;
import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans the statements of one connection, and learns from those that it has sent. */
public final class ConnectionPlanner implements StatementPlanner {
  /** The share of {@code shardwise.verify_wait} that estimates get. */
  private static final int ESTIMATES_SHARE = 8;

  /** Lets look-ups use the connection of a DataSource, whose pool may have no other. */
  private record Lending(WaitingConnections waiting, Connection vendor, Connection physical) {}

  private record Known(SessionTracker.Current session, String database, PlanInputs context) {}

  private final Backend backend;
  private final Config config;
  private final SessionTracker session;
  private final SessionTracker.Link link;
  private final @Nullable Lending lending;
  private final PlanCache.Listener logger;
  private volatile @Nullable Known known;

  private ConnectionPlanner(
      Backend backend,
      Config config,
      SessionTracker session,
      SessionTracker.Link link,
      @Nullable Lending lending) {
    this.link = link;
    this.backend = backend;
    this.config = config;
    this.session = session;
    this.lending = lending;
    this.logger = (shape, plan) -> backend.log().planned(shape, plan, config.mode() != Mode.WARN);
  }

  /** For a connection that was opened from a URL. */
  public static ConnectionPlanner forUrl(
      Connection vendor, Backend backend, Config config, Address address) {
    SessionTracker.Link link = linkTo(vendor);
    SessionTracker session =
        SessionTracker.ofUrl(backend.sessionChanges(), address, link.roles().get());
    return new ConnectionPlanner(backend, config, session, link, null);
  }

  /**
   * For a connection of a DataSource.
   *
   * @param waiting where the connection is put while it waits for a plan, if look-ups may use it
   */
  public static ConnectionPlanner forDataSource(
      Connection vendor,
      Connection physical,
      Backend backend,
      Config config,
      SessionTracker session,
      @Nullable WaitingConnections waiting) {
    return new ConnectionPlanner(
        backend,
        config,
        session,
        linkTo(physical),
        waiting == null ? null : new Lending(waiting, vendor, physical));
  }

  private static SessionTracker.Link linkTo(Connection physical) {
    return new SessionTracker.Link(
        version -> SessionState.readFrom(physical, version), () -> Vendor.roles(physical));
  }

  /**
   * For one request of a client.
   *
   * @param reader null if the request has the same settings as the look-ups
   * @param otherRights whether it may see other rows than they do
   */
  public static ConnectionPlanner forRequest(
      Backend backend, Config config, SessionState.@Nullable Reader reader, boolean otherRights) {
    SessionTracker session =
        SessionTracker.ofRequest(backend.sessionChanges(), reader != null, otherRights);
    return new ConnectionPlanner(
        backend, config, session, new SessionTracker.Link(reader, List::of), null);
  }

  /** Whether its session has other roles than the look-ups have. */
  public boolean hasOtherRoles() {
    return session.hasOtherRoles();
  }

  public boolean reportsWarnings() {
    return config.sqlWarnings();
  }

  /** Never throws: a fault gives the text as it is, which {@link #admit} refuses in strict mode. */
  public Planned plan(String sql, String database, Caller caller) {
    return plan(sql, database, caller, null);
  }

  /** The same plan if all that it rests on still holds, else a new one. */
  public Planned renew(Planned planned, String database, Caller caller) {
    return planned.isFixed() ? planned : plan(planned.original(), database, caller, planned);
  }

  /** For a text that the vendor driver cannot take. Its shape stays unoptimised for a while. */
  public Planned withoutOptimisations(Planned planned, String database, Caller caller) {
    if (planned.basis() instanceof Planned.ByPlan byPlan && byPlan.cached().plan().optimised()) {
      backend.plans().fallBack(planned.original(), byPlan.cached().context(), Fallback.PLAIN);
    }
    return plan(planned.original(), database, caller);
  }

  /** It is if its answer is known to be wrong; in strict mode, unless it is known to be right. */
  private boolean refuses(Planned planned) {
    boolean strict = config.mode() == Mode.STRICT;
    return planned.basis() instanceof Planned.ByPlan byPlan
        ? byPlan.applied()
            && (byPlan.cached().outcome().wrong() || (strict && !byPlan.cached().outcome().safe()))
        : strict && planned.basis() instanceof Planned.Unplanned;
  }

  @Override
  public void admit(Planned planned) throws SQLException {
    if (refuses(planned)) {
      throw planned.basis() instanceof Planned.ByPlan byPlan
          ? Reports.refusal(
              planned.original(), byPlan.cached().plan(), config.mode() == Mode.STRICT)
          : Reports.refusal(((Planned.Unplanned) planned.basis()).cause());
    }
  }

  /**
   * A text that is sent as it was written, and rests on no rows, is what the vendor driver would
   * send.
   */
  @Override
  public @Nullable CompletableFuture<Report> validate(Planned planned) {
    if (!(planned.basis() instanceof Planned.ByPlan byPlan) || !byPlan.applied()) {
      return null;
    }
    CachedPlan cached = byPlan.cached();
    Assumptions ofRows = cached.plan().assumptions();
    List<Assumption> noted = cached.answers().assumptions();
    if (!cached.outcome().rewritten()
        && !refuses(planned)
        && !Validator.restsOnRows(ofRows, noted)) {
      return null;
    }
    if (lending != null && Vendor.isConcurrent(lending.physical())) {
      lending.waiting().share(lending.physical());
    }
    return backend.catalog().validate(ofRows, noted);
  }

  @Override
  public boolean mayRunUnvalidated(Planned planned) {
    if (!(planned.basis() instanceof Planned.ByPlan byPlan) || refuses(planned)) {
      return false;
    }
    Assumptions ofRows = byPlan.cached().plan().assumptions();
    return ofRows.partitions().isEmpty()
        && !ofRows.keepsAnswer()
        && Words.onlyReads(planned.original());
  }

  @Override
  public Report await(CompletableFuture<Report> validation, Planned planned, Caller caller) {
    Wait wait = new Wait(Ticker.systemTicker(), forTables(caller), caller::isCancelled);
    try {
      Report report = whileWaiting(planned.kind(), () -> wait.on(validation));
      return report != null ? report : Report.failed(wait.expired(), true);
    } catch (LookupException e) {
      return Report.failed(e, false);
    }
  }

  @Override
  public Planned replan(Planned planned, Predicate<TableName> without, Caller caller) {
    return instead(planned, without, caller, Replanner::again);
  }

  @Override
  public Planned unvalidated(Planned planned, LookupException cause, Caller caller) {
    return instead(
        planned,
        table -> true,
        caller,
        (replanner, first, basis) -> {
          Planned plain = replanner.onlyGlobal(first, basis);
          if (plain == null) {
            throw cause;
          }
          return plain;
        });
  }

  @Override
  public void inBackground(Runnable task) {
    backend.catalog().inBackground(task);
  }

  @Override
  public void count(Planned planned) {
    backend.statistics().count(planned);
  }

  /**
   * Called also when the statement failed, since it may have taken effect in part.
   *
   * @param error null if it did not fail
   */
  public void afterSending(Planned planned, String database, @Nullable SQLException error) {
    session.used();
    if (error != null && planned.kind() != StatementKind.INSERT && Failures.changedNothing(error)) {
      return;
    }
    String sql = planned.original();
    switch (planned.kind()) {
      case INSERT -> {
        TableName target = Words.insertTarget(sql, database);
        Backend.tellAll(catalog -> catalog.insertedInto(target, planned.insertsByKey()));
      }
      case DDL -> {
        Set<String> names = Words.names(sql);
        session.afterDdl(names);
        Backend.tellAll(
            catalog -> {
              catalog.tablesChanged();
              catalog.touched(names);
            });
      }
      case ADMINISTRATION ->
          Backend.tellAll(
              catalog -> {
                catalog.serverChanged();
                catalog.tablesChanged();
              });
      case SET -> {
        if (Words.word(sql, 2).equalsIgnoreCase("ROLE")) {
          session.afterSetRole(Words.rest(sql, 2).matches("(?i)DEFAULT\\s*;?"));
        } else {
          session.afterSet();
        }
      }
      case NEUTRAL, USE, EXPLAIN -> {}
    }
  }

  /** Learns from an error. Returns whether a stale catalog could have caused it. */
  private boolean noteError(Planned planned, SQLException error, Caller caller) {
    if (!(planned.basis() instanceof Planned.ByPlan byPlan)
        || !Failures.mayBeFromStaleCatalog(
            error, byPlan.applied() && byPlan.cached().outcome().rewritten())) {
      return false;
    }
    try {
      return whileWaiting(
          planned.kind(),
          () -> {
            view(caller, planned.kind()).readAgain(byPlan.cached().answers().databases());
            return true;
          });
    } catch (RuntimeException fault) {
      backend.log().failed(planned.original(), fault);
      return false;
    }
  }

  @Override
  public @Nullable Planned afterError(Planned planned, SQLException error, Caller caller) {
    if (!(planned.basis() instanceof Planned.ByPlan first)) {
      return null;
    }
    Planned.Rejection earlier = first.rejected();
    if (earlier != null && earlier.fallback() == Fallback.PLAIN) {
      return null;
    }
    boolean stale = noteError(planned, error, caller);
    boolean ours = first.cached().plan().optimised() && Failures.mayBeFromOptimisation(error);
    List<Fallback> fallbacks = new ArrayList<>();
    if (earlier == null && Failures.lacksMemory(error)) {
      fallbacks.add(Fallback.LEAST_MEMORY);
    }
    if (stale || ours) {
      fallbacks.add(Fallback.PLAIN);
    }
    if (!first.applied() || fallbacks.isEmpty() || !Words.onlyReads(planned.original())) {
      return null;
    }
    try {
      return whileWaiting(
          planned.kind(),
          () -> {
            Replanner replanner = new Replanner(backend, view(caller, planned.kind()));
            return fallbacks.stream()
                .map(
                    fallback ->
                        replanner.after(
                            planned, first, new Planned.Rejection(error, fallback), ours))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
          });
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      backend.log().failed(planned.original(), fault);
      return null;
    }
  }

  /** If the first was rejected and the catalog has not changed, it would fail again. */
  @Override
  public void afterLaterPlan(Planned first, Planned later) {
    if (!(later.basis() instanceof Planned.ByPlan ran) || ran.rejected() == null) {
      return;
    }
    CachedPlan failed = ((Planned.ByPlan) first.basis()).cached();
    // The session is busy with the result, so the connection is not offered, and nothing is
    // awaited.
    CatalogView catalog = view(Duration.ZERO, Duration.ZERO, first.kind(), () -> false);
    try {
      Fallback fallback = ran.rejected().fallback();
      if ((failed.plan().optimised() || fallback == Fallback.LEAST_MEMORY)
          && failed.answers().stillHold(catalog, epoch())) {
        backend.plans().fallBack(first.original(), failed.context(), fallback);
      }
    } catch (RuntimeException unknown) {
      backend.log().failed(first.original(), unknown);
    }
  }

  private interface Replanning {
    Planned of(Replanner replanner, Planned planned, Planned.ByPlan basis);
  }

  /**
   * A text that failed its validation must not be sent, so a fault gives the text as it is. A
   * refusal stands.
   */
  private Planned instead(
      Planned planned, Predicate<TableName> without, Caller caller, Replanning replanning) {
    Planned.ByPlan basis = (Planned.ByPlan) planned.basis();
    try {
      CatalogView catalog = view(caller, planned.kind());
      catalog.withdraw(without);
      return whileWaiting(
          planned.kind(), () -> replanning.of(new Replanner(backend, catalog), planned, basis));
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      String sql = planned.original();
      backend.log().failed(sql, fault);
      return basis.cached().outcome().wrong()
          ? planned
          : new Planned(sql, sql, planned.kind(), new Planned.Unplanned(fault));
    }
  }

  private Planned plan(String sql, String database, Caller caller, @Nullable Planned previous) {
    if (!Rewriter.mayNeedPlanning(sql)) {
      return Planned.asWritten(sql);
    }
    StatementKind kind = StatementKind.of(sql);
    long start = System.nanoTime();
    try {
      if (kind == StatementKind.EXPLAIN) {
        return new Planned(
            sql,
            whileWaiting(kind, () -> explain(sql, database, caller)),
            kind,
            new Planned.Explained());
      }
      CachedPlan cached =
          whileWaiting(kind, () -> cachedPlan(sql, kind, database, caller, previous));
      boolean applied = config.mode() != Mode.WARN;
      return Planned.of(sql, kind, new Planned.ByPlan(cached, applied, null, false), config.mark());
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      if (!caller.isCancelled()) {
        backend.log().failed(sql, fault);
      }
      return kind == StatementKind.EXPLAIN
          ? new Planned(
              sql,
              Explanation.ofFault(Explanation.explained(sql), fault),
              kind,
              new Planned.Explained())
          : new Planned(sql, sql, kind, new Planned.Unplanned(fault));
    } finally {
      Total.PLANNINGS.add(1);
      Total.PLANNING_NANOS.add(System.nanoTime() - start);
    }
  }

  private CachedPlan cachedPlan(
      String sql, StatementKind kind, String database, Caller caller, @Nullable Planned previous) {
    long epoch = epoch();
    CatalogView catalog = view(caller, kind);
    PlanInputs context;
    try {
      context = context(database, catalog);
    } catch (LookupException unavailable) {
      return planWithoutCatalog(sql, database, unavailable);
    }
    if (previous != null
        && previous.basis() instanceof Planned.ByPlan byPlan
        && byPlan.cached().context().equals(context)
        && byPlan.cached().answers().stillHold(catalog, epoch)) {
      return byPlan.cached();
    }
    return backend.plans().plan(sql, context, catalog, epoch, logger);
  }

  /** {@code SELECT 1} and a statement with {@code shardwise: off} must work whatever is broken. */
  private CachedPlan planWithoutCatalog(String sql, String database, LookupException unavailable) {
    PlanInputs context = PlanInputs.of(Session.in(database), config.planner());
    Answers.Recorder catalog = new Answers.Recorder(new UnreachableCatalog(unavailable), -1);
    Plan plan = new Rewriter(context.options()).plan(sql, catalog, context.session());
    if (plan.rewritten()) {
      throw unavailable;
    }
    return new CachedPlan(plan, Outcome.of(plan), context, catalog.answers());
  }

  private String explain(String request, String database, Caller caller) {
    String sql = Explanation.explained(request);
    CatalogView catalog = view(caller, StatementKind.of(sql));
    PlanInputs context = context(database, catalog);
    Rewriter rewriter = new Rewriter(context.options());
    return Explanation.asksForTree(request)
        ? Explanation.ofTree(rewriter.tree(sql, catalog, context.session()))
        : Explanation.query(sql, rewriter.plan(sql, catalog, context.session()));
  }

  /** Where a statement in that database would run now. */
  private PlanInputs context(String database, CatalogView catalog) {
    SessionTracker.Current current =
        session.current(catalog.defaultSession(), catalog.version(), link);
    if (current.otherRoles()) {
      catalog.assumeOtherRoles();
    }
    Known last = known;
    if (last == null || !last.session().equals(current) || !last.database().equals(database)) {
      // Under another role, a local table may show other rows than were checked.
      Options options =
          current.otherRoles()
              ? config.planner().withColocate(Options.Colocate.OFF)
              : config.planner();
      last =
          new Known(
              current,
              database,
              PlanInputs.of(current.in(database), options, current.otherRoles(), config.proof()));
      known = last;
    }
    return last.context();
  }

  private <T> T whileWaiting(StatementKind kind, Supplier<T> planning) {
    if (lending == null) {
      return planning.get();
    }
    WaitingConnections.Offer offer =
        lending.waiting().offer(lending.vendor(), kind == StatementKind.DDL);
    try (offer) {
      return planning.get();
    }
  }

  private long epoch() {
    return backend.catalog().epoch() + backend.plans().epoch();
  }

  /** A statement with a time-out of its own keeps most of it for the server. */
  private CatalogView view(Caller caller, StatementKind kind) {

    Duration forVerdicts = config.verifyWait();
    if (kind == StatementKind.DDL && !forVerdicts.isZero()) {
      // A mutation has no other plan, and cannot be taken back.
      forVerdicts = Collections.max(List.of(forVerdicts, config.limits().verifyTimeout()));
    }
    if (caller.timeoutSeconds() > 0) {
      forVerdicts =
          Collections.min(
              List.of(forVerdicts, Duration.ofSeconds(caller.timeoutSeconds()).dividedBy(4)));
    }
    return view(forTables(caller), forVerdicts, kind, caller::isCancelled);
  }

  private Duration forTables(Caller caller) {
    return caller.timeoutSeconds() > 0
        ? Collections.min(
            List.of(config.catalogTimeout(), Duration.ofSeconds(caller.timeoutSeconds())))
        : config.catalogTimeout();
  }

  private CatalogView view(
      Duration forTables, Duration forVerdicts, StatementKind kind, BooleanSupplier cancelled) {
    CatalogView view =
        backend
            .catalog()
            .view(forTables, forVerdicts, forVerdicts.dividedBy(ESTIMATES_SHARE), cancelled);
    if (kind != StatementKind.DDL) {
      view.allowBroadcasts();
    }
    if (config.proof()) {
      view.requireProofs();
    }
    if (session.hasOtherRoles()) {
      view.assumeOtherRoles();
    }
    return view;
  }
}
