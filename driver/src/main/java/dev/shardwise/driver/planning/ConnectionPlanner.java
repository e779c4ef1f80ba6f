package dev.shardwise.driver.planning;

import dev.shardwise.driver.catalog.CatalogException;
import dev.shardwise.driver.catalog.CatalogView;
import dev.shardwise.driver.catalog.SessionState;
import dev.shardwise.driver.catalog.WaitingConnections;
import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.config.Config;
import dev.shardwise.driver.config.Mode;
import dev.shardwise.driver.totals.Total;
import dev.shardwise.driver.vendor.Vendor;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans the statements of one connection, and learns from those that it has sent. */
public final class ConnectionPlanner {
  private static final Planned.Basis QUERYLESS = new Planned.Queryless();

  private final Backend backend;
  private final Config config;
  private final SessionTracker session;
  private final SessionTracker.Link link;
  private final @Nullable Function<StatementKind, WaitingConnections.Offer> offering;
  private final PlanCache.Listener logger;

  private ConnectionPlanner(
      Backend backend,
      Config config,
      SessionTracker session,
      SessionTracker.Link link,
      @Nullable Function<StatementKind, WaitingConnections.Offer> offering) {
    this.link = link;
    this.backend = backend;
    this.config = config;
    this.session = session;
    this.offering = offering;
    this.logger = (shape, plan) -> backend.log().planned(shape, plan, config.mode() != Mode.WARN);
  }

  /** For a connection that was opened from a URL. It takes over one use of the backend. */
  public static ConnectionPlanner forUrl(
      Connection vendor, Backend backend, Config config, Address address) {
    SessionTracker.Link link = linkTo(vendor);
    SessionTracker session =
        SessionTracker.ofUrl(backend, config.planner(), address, link.roles().get());
    return new ConnectionPlanner(backend, config, session, link, null);
  }

  /**
   * For a connection of a DataSource. It takes over one use of the backend.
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
        waiting == null ? null : kind -> waiting.offer(vendor, kind == StatementKind.DDL));
  }

  private static SessionTracker.Link linkTo(Connection physical) {
    return new SessionTracker.Link(
        version -> SessionState.readFrom(physical, version), () -> Vendor.roles(physical));
  }

  /**
   * For one request of a client, which keeps its use of the backend: do not close this.
   *
   * @param reader null if the request has the same settings as the look-ups
   * @param otherRights whether it may see other rows than they do
   */
  public static ConnectionPlanner forRequest(
      Backend backend, Config config, SessionState.@Nullable Reader reader, boolean otherRights) {
    SessionTracker session =
        SessionTracker.ofRequest(backend, config.planner(), reader != null, otherRights);
    return new ConnectionPlanner(
        backend, config, session, new SessionTracker.Link(reader, List::of), null);
  }

  /** Whether its session has other roles than the look-ups have. */
  public boolean hasOtherRoles() {
    return session.hasRole();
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

  /** Throws if its answer is known to be wrong; in strict mode, unless it is known to be right. */
  public void admit(Planned planned) throws SQLException {
    boolean strict = config.mode() == Mode.STRICT;
    if (strict && planned.basis() instanceof Planned.Fault fault) {
      throw Reports.refusal(fault.cause());
    }
    if (planned.basis() instanceof Planned.ByPlan byPlan && byPlan.applied()) {
      Outcome outcome = byPlan.cached().outcome();
      if (outcome.wrong() || (strict && !outcome.safe())) {
        throw Reports.refusal(planned.original(), byPlan.cached().plan(), strict);
      }
    }
  }

  /**
   * The plan to send now: this one, unless the tables that it assumes without a guard turn out not
   * to be in place.
   */
  public Planned confirm(Planned planned, Caller caller) {
    return planned.basis() instanceof Planned.ByPlan byPlan
            && byPlan.applied()
            && !byPlan.cached().plan().tablesToCheckFirst().isEmpty()
        ? withProof(planned, caller, replanner -> replanner.confirmed(planned, byPlan))
        : planned;
  }

  /** Counts an execution, and throws if it is refused. */
  public void beforeSending(Planned planned) throws SQLException {
    backend.statistics().count(planned);
    admit(planned);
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
      case SET -> session.afterSet(sql);
      case NEUTRAL, USE, EXPLAIN -> {}
    }
  }

  /** Learns from an error. Returns whether a stale catalog could have caused it. */
  public boolean noteError(Planned planned, SQLException error, Caller caller) {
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

  /**
   * Learns from an error. Returns another plan that is worth sending, or null. Never for a write.
   */
  public @Nullable Planned afterError(Planned planned, SQLException error, Caller caller) {
    if (!(planned.basis() instanceof Planned.ByPlan first)) {
      return null;
    }
    Plan failed = first.cached().plan();
    boolean guarded = first.applied() && !failed.provenTables().isEmpty();
    if (guarded && Failures.isFailedProof(error)) {
      return withProof(planned, caller, replanner -> replanner.afterGuard(planned, first));
    }
    if (first.rejected() != null) {
      return null;
    }
    boolean stale = noteError(planned, error, caller);
    boolean ours =
        (failed.optimised() && Failures.mayBeFromOptimisation(error))
            || (guarded && Failures.mayBeFromGuard(error));
    if (!first.applied() || !(stale || ours) || !Words.onlyReads(planned.original())) {
      return null;
    }
    try {
      return whileWaiting(
          planned.kind(),
          () ->
              new Replanner(backend, view(caller, planned.kind()))
                  .plain(planned, first, error, ours));
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      backend.log().failed(planned.original(), fault);
      return null;
    }
  }

  /**
   * A later plan ran. If the first was rejected and the catalog has not changed, it failed by its
   * optimisations or its guards.
   */
  public void afterLaterPlan(Planned first, Planned later) {
    if (!(later.basis() instanceof Planned.ByPlan ran) || ran.rejected() == null) {
      return;
    }
    CachedPlan failed = ((Planned.ByPlan) first.basis()).cached();
    // The session is busy with the result, so the connection is not offered, and nothing is
    // awaited.
    CatalogView known = view(Duration.ZERO, Duration.ZERO, () -> false);
    try {
      if ((failed.plan().optimised() || !failed.plan().provenTables().isEmpty())
          && failed.answers().stillHold(known, epoch())) {
        backend.plans().stopOptimising(first.original(), failed.context());
      }
    } catch (RuntimeException unknown) {
      backend.log().failed(first.original(), unknown);
    }
  }

  /** A colocated text that lacks its proof must not be sent, so a fault gives the text as it is. */
  private Planned withProof(Planned planned, Caller caller, Function<Replanner, Planned> replan) {
    try {
      return whileWaiting(
          planned.kind(), () -> replan.apply(new Replanner(backend, view(caller, planned.kind()))));
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      String sql = planned.original();
      backend.log().failed(sql, fault);
      return new Planned(sql, sql, planned.kind(), new Planned.Fault(fault));
    }
  }

  /** Call once. */
  public void close() {
    backend.release();
  }

  private Planned plan(String sql, String database, Caller caller, @Nullable Planned previous) {
    StatementKind kind = StatementKind.of(sql);
    if (!Rewriter.mayNeedPlanning(sql)) {
      return new Planned(sql, sql, kind, QUERYLESS);
    }
    long start = System.nanoTime();
    try {
      if (kind == StatementKind.EXPLAIN) {
        String explained = Words.rest(sql, 2);
        Plan plan = whileWaiting(kind, () -> planToExplain(explained, database, caller));
        return new Planned(sql, Explanation.query(explained, plan), kind, new Planned.Explained());
      }
      CachedPlan cached =
          whileWaiting(kind, () -> cachedPlan(sql, kind, database, caller, previous));
      boolean applied = config.mode() != Mode.WARN;
      return Planned.of(sql, kind, new Planned.ByPlan(cached, applied, null, 0), config.mark());
    } catch (RuntimeException | StackOverflowError | AssertionError fault) {
      if (!caller.isCancelled()) {
        backend.log().failed(sql, fault);
      }
      return kind == StatementKind.EXPLAIN
          ? new Planned(
              sql, Explanation.ofFault(Words.rest(sql, 2), fault), kind, new Planned.Explained())
          : new Planned(sql, sql, kind, new Planned.Fault(fault));
    } finally {
      Total.PLANNINGS.add(1);
      Total.PLANNING_NANOS.add(System.nanoTime() - start);
    }
  }

  private CachedPlan cachedPlan(
      String sql, StatementKind kind, String database, Caller caller, @Nullable Planned previous) {
    long epoch = epoch();
    CatalogView catalog = view(caller, kind);
    Context context;
    try {
      context = session.context(database, catalog, link);
    } catch (CatalogException unavailable) {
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
  private CachedPlan planWithoutCatalog(String sql, String database, CatalogException unavailable) {
    Context context = Context.of(Session.in(database), config.planner());
    Answers.Recorder catalog = new Answers.Recorder(new UnreachableCatalog(unavailable), -1);
    Plan plan = new Rewriter(context.options()).plan(sql, catalog, context.session());
    if (plan.rewritten()) {
      throw unavailable;
    }
    return new CachedPlan(plan, Outcome.of(plan), context, catalog.answers());
  }

  private Plan planToExplain(String sql, String database, Caller caller) {
    CatalogView catalog = view(caller, StatementKind.of(sql));
    Context context = session.context(database, catalog, link);
    return new Rewriter(context.options()).plan(sql, catalog, context.session());
  }

  private <T> T whileWaiting(StatementKind kind, Supplier<T> planning) {
    if (offering == null) {
      return planning.get();
    }
    WaitingConnections.Offer offer = offering.apply(kind);
    try (offer) {
      return planning.get();
    }
  }

  private long epoch() {
    return backend.catalog().epoch() + backend.plans().epoch();
  }

  /** A statement with a time-out of its own keeps most of it for the server. */
  private CatalogView view(Caller caller, StatementKind kind) {
    Duration forTables = config.catalogTimeout();
    Duration forVerdicts = config.verifyWait();
    if (kind == StatementKind.DDL && !forVerdicts.isZero()) {
      // A mutation has no other plan, and cannot be taken back.
      forVerdicts = Collections.max(List.of(forVerdicts, config.limits().verifyTimeout()));
    }
    if (caller.timeoutSeconds() > 0) {
      Duration own = Duration.ofSeconds(caller.timeoutSeconds());
      forTables = Collections.min(List.of(forTables, own));
      forVerdicts = Collections.min(List.of(forVerdicts, own.dividedBy(4)));
    }
    return view(forTables, forVerdicts, caller::isCancelled);
  }

  private CatalogView view(Duration forTables, Duration forVerdicts, BooleanSupplier cancelled) {
    CatalogView view = backend.catalog().view(forTables, forVerdicts, cancelled);
    if (config.proof()) {
      view.requireProofs();
    }
    if (session.hasRole()) {
      view.assumeOtherRoles();
    }
    return view;
  }
}
