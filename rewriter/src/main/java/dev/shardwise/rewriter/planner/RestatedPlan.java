package dev.shardwise.rewriter.planner;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.SqlText;
import dev.shardwise.rewriter.edit.Trace;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan whose text is another plan's statement, as one plan of the first statement. */
final class RestatedPlan implements Plan {
  private final Plan restating;
  private final Plan rest;
  private final List<Edit> edits;
  private final List<Decision> decisions;
  private final List<Decision> faults;

  /** {@code faults} are those of the first statement that the restating mends. */
  RestatedPlan(String original, Plan restating, Plan rest, List<Decision> faults) {
    this.faults = faults;
    this.restating = restating;
    this.rest = rest;
    Trace trace = new Trace(restating.edits(), original.length());
    this.edits = List.of(trace.followedBy(rest.edits(), original.length()));
    this.decisions =
        Stream.concat(
                restating.decisions().stream().map(one -> at(one.start(), one.end(), one)),
                rest.decisions().stream()
                    .map(
                        one ->
                            at(
                                trace.place(one.start()),
                                trace.place(Math.max(one.start(), one.end() - 1)) + 1,
                                one)))
            .sorted(Comparator.comparingInt(Decision::start))
            .toList();
  }

  /** The two plans' edits cannot be told apart any more. */
  private Decision at(int start, int end, Decision one) {
    // The user's text breaks the rule that was mended, and not one that the mend has brought.
    Decision written =
        faults.stream()
            .filter(fault -> fault.start() == start && one.rule() == Rule.DOUBLE_DISTRIBUTED)
            .findFirst()
            .orElse(one);
    return new Decision(
        start,
        Math.max(start, end),
        one.subject(),
        one.strategy(),
        written.rule(),
        one.reason(),
        one.safe(),
        written.before(),
        one.after(),
        one.shards(),
        one.edits().isEmpty() ? List.of() : edits,
        one.wrong());
  }

  @Override
  public String sql() {
    return rest.sql();
  }

  @Override
  public List<Decision> decisions() {
    return decisions;
  }

  @Override
  public List<Edit> edits() {
    return edits;
  }

  @Override
  public List<Integer> parameters() {
    return rest.parameters().isEmpty() ? restating.parameters() : asWritten(rest.parameters());
  }

  @Override
  public Optional<Plan> reuseFor(SqlText sameShape) {
    // The faults have offsets in this text.
    return restating
        .reuseFor(sameShape)
        .filter(same -> faults.isEmpty())
        .flatMap(
            same ->
                rest.reuseFor(SqlText.of(same.sql()))
                    .map(planned -> new RestatedPlan(sameShape.sql(), same, planned, List.of())));
  }

  @Override
  public Assumptions assumptions() {
    Assumptions all = rest.assumptions();
    return all.withPartitions(
        all.partitions().stream()
            .map(
                read ->
                    new Assumptions.Partitions(
                        read.table(), read.alias(), read.filter(), asWritten(read.parameters())))
            .toList());
  }

  /** Parameters of the restated text, by their numbers in the first. */
  private List<Integer> asWritten(List<Integer> numbers) {
    List<Integer> first = restating.parameters();
    return first.isEmpty()
        ? numbers
        : numbers.stream().map(number -> first.get(number - 1)).toList();
  }
}
