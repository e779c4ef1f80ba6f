package dev.shardwise.driver.validation;

import dev.shardwise.driver.lookup.ErrorCodes;
import dev.shardwise.driver.lookup.Job;
import dev.shardwise.driver.lookup.Lanes;
import dev.shardwise.driver.lookup.ShardQueries;
import dev.shardwise.driver.placement.CopyDigests;
import dev.shardwise.driver.placement.NodeDirectory;
import dev.shardwise.driver.placement.PlacementWatches;
import dev.shardwise.driver.placement.ProofSubject;
import dev.shardwise.driver.placement.Survey;
import dev.shardwise.driver.placement.Witness;
import dev.shardwise.driver.schema.AccessCheck;
import dev.shardwise.driver.schema.ShuffleCheck;
import dev.shardwise.driver.schema.Subject;
import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.catalog.ViewAccess;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts validations, and tells the catalog what they find to have changed. Thread-safe. */
public final class Validator {
  private static final Logger LOG = LoggerFactory.getLogger(Validator.class);

  /** What a validator needs of its catalog. */
  public interface Host {
    ShardQueries queries();

    Map<Subject, Long> marks(Set<Subject> subjects) throws SQLException;

    ViewAccess access(AccessCheck check);

    /** The catalog must not give that answer again without asking the server. */
    void forget(Assumption broken);
  }

  /** Assumptions that share their rounds. What hangs in one lane holds up no other. */
  private sealed interface Lane {
    /** The definitions go with the placements, so that a busy catalog has few and full rounds. */
    record OfClusters(Set<String> names) implements Lane {}

    record OfCopies(String cluster) implements Lane {}

    record OfViews() implements Lane {}
  }

  private final Lanes lanes;
  private final PlacementWatches watches;
  private final NodeDirectory directory;
  private final Host host;
  private final Map<Lane, Rounds<Assumption, Findings>> rounds = new ConcurrentHashMap<>();
  private final LongAdder count = new LongAdder();

  public Validator(Lanes lanes, PlacementWatches watches, NodeDirectory directory, Host host) {
    this.lanes = lanes;
    this.watches = watches;
    this.directory = directory;
    this.host = host;
  }

  /**
   * Begins to validate a plan.
   *
   * @param noted what the answers to its planner rested on, of which the plan may need only some
   */
  public CompletableFuture<Report> validate(Assumptions plan, Collection<Assumption> noted) {
    List<Assumption> needed = noted.stream().filter(one -> Judge.needs(plan, one)).toList();
    Set<String> clusters =
        only(Assumption.Placed.class, needed)
            .map(placed -> placed.subject().engine().cluster())
            .collect(Collectors.toSet());
    CompletableFuture<Findings> all = CompletableFuture.completedFuture(Findings.NONE);
    for (Map.Entry<Lane, List<Assumption>> some :
        needed.stream().collect(Collectors.groupingBy(one -> laneOf(one, clusters))).entrySet()) {
      Rounds<Assumption, Findings> shared =
          rounds.computeIfAbsent(
              some.getKey(),
              lane -> new Rounds<>(task -> lanes.run(Job.VALIDATE, lane, task), this::round));
      all = all.thenCombine(shared.ask(some.getValue()), Findings::and);
    }
    return all.thenApply(findings -> Judge.of(plan, needed, findings));
  }

  /** Whether a plan needs any of these that is about rows. */
  public static boolean restsOnRows(Assumptions plan, Collection<Assumption> noted) {
    return !plan.isEmpty()
        && noted.stream()
            .anyMatch(
                one ->
                    (one instanceof Assumption.Placed || one instanceof Assumption.CopiesAgree)
                        && Judge.needs(plan, one));
  }

  /** The workers have been stopped. */
  public void abandonRounds() {
    rounds.clear();
  }

  /** How many rounds have run. */
  public long roundCount() {
    return count.sum();
  }

  private static Lane laneOf(Assumption assumption, Set<String> clusters) {
    if (assumption instanceof Assumption.LayoutsAgree layouts) {
      return new Lane.OfCopies(layouts.check().onto());
    }
    // The listing of a cluster's parts serves its copies too.
    return assumption instanceof Assumption.CopiesAgree copies
            && !clusters.contains(copies.target().cluster())
        ? new Lane.OfCopies(copies.target().cluster())
        : assumption instanceof Assumption.SameAccess
            ? new Lane.OfViews()
            : new Lane.OfClusters(clusters);
  }

  private Findings round(Set<Assumption> assumptions) {
    count.increment();
    Set<Assumption> broken =
        new HashSet<>(changedDefinitions(only(Assumption.Unchanged.class, assumptions).toList()));
    only(Assumption.SameAccess.class, assumptions)
        .filter(view -> host.access(view.check()) != ViewAccess.SAME)
        .forEach(broken::add);

    only(Assumption.LayoutsAgree.class, assumptions)
        .collect(Collectors.groupingBy(Assumption.LayoutsAgree::check))
        .forEach((check, tables) -> broken.addAll(layoutsAgree(check) ? List.of() : tables));
    broken.forEach(host::forget);
    Map<ProofSubject, Survey> surveys = new HashMap<>();
    List<Assumption.CopiesAgree> copies =
        new ArrayList<>(only(Assumption.CopiesAgree.class, assumptions).toList());
    only(Assumption.Placed.class, assumptions)
        .flatMap(placed -> Stream.ofNullable(watches.known(placed.subject())))
        .collect(
            Collectors.groupingBy(
                watch ->
                    List.of(
                        watch.subject().engine().cluster(),
                        watch.subject().target().byDefaultDatabase())))
        .values()
        .forEach(
            some -> {
              CopyDigests digests =
                  new CopyDigests(
                      copies.stream()
                          .filter(
                              one ->
                                  one.target()
                                      .cluster()
                                      .equals(some.get(0).subject().engine().cluster()))
                          .map(Assumption.CopiesAgree::witness)
                          .toList());
              surveys.putAll(watches.validate(some, digests, host.queries()));
              copies.removeIf(one -> digests.confirm(one.witness()));
            });
    for (List<Assumption.CopiesAgree> ofCluster :
        copies.stream().collect(Collectors.groupingBy(one -> one.target().cluster())).values()) {
      List<Assumption.CopiesAgree> changed = changedCopies(ofCluster);
      changed.forEach(host::forget);
      broken.addAll(changed);
    }
    return new Findings(broken, surveys);
  }

  private List<Assumption.Unchanged> changedDefinitions(List<Assumption.Unchanged> all) {
    try {
      Map<Subject, Long> marks =
          host.marks(all.stream().map(Assumption.Unchanged::subject).collect(Collectors.toSet()));
      return all.stream()
          .filter(one -> !Long.valueOf(one.mark()).equals(marks.get(one.subject())))
          .toList();
    } catch (SQLException e) {
      if (ErrorCodes.isForbidden(e)) {
        // The grant on a system table has been revoked.
        return all;
      }
      throw new CompletionException(e);
    }
  }

  private List<Assumption.CopiesAgree> changedCopies(List<Assumption.CopiesAgree> all) {
    try {
      Set<Witness> holding =
          Witness.holding(
              all.stream().map(Assumption.CopiesAgree::witness).toList(),
              all.get(0).target(),
              directory,
              host.queries());
      return all.stream().filter(one -> !holding.contains(one.witness())).toList();
    } catch (SQLException e) {
      LOG.debug("Copies could not be validated", e);
      return all;
    }
  }

  private boolean layoutsAgree(ShuffleCheck check) {
    try {
      return check.layoutsAgree(host.queries());
    } catch (SQLException e) {
      LOG.debug("The layouts of {} could not be validated", check.from(), e);
      return false;
    }
  }

  private static <T> Stream<T> only(Class<T> kind, Collection<Assumption> all) {
    return all.stream().filter(kind::isInstance).map(kind::cast);
  }
}
