package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A query: one SELECT, or a set operation. All who read a CTE or view share one. It has no equal
 * but itself.
 */
public final class Subplan {
  /** Who runs it. */
  public enum Runner {
    /** Whoever the server chooses: nothing in it is planned. */
    UNPLANNED,
    INITIATOR,
    /** Each shard, over its own rows. */
    EACH_SHARD
  }

  /** Where its SQL comes from. */
  public enum Form {
    /** The user's text, with edits. The tree says all that it does. */
    WRITTEN,
    /** The same, but the tree does not model all of it, so it can have no other form. */
    OPAQUE,
    UNPARSED
  }

  /** A CTE may be read twice at every level. */
  private static final int MOST_SHUFFLED = 1_000;

  private final Rel root;
  private final @Nullable BoundQuery query;
  private final Form form;
  private final Runner runner;
  private final Partitioning partitioning;
  private final List<Block> blocks;
  private @Nullable List<ColumnId> outputs;
  private @Nullable ReadSet reads;
  private @Nullable Summary summary;
  private @Nullable List<Rel.Scan> shuffled;
  private @Nullable List<Rel.Sort> sorts;

  private Subplan(
      Rel root,
      List<Block> blocks,
      @Nullable BoundQuery query,
      Form form,
      Runner runner,
      Partitioning partitioning) {
    this.root = root;
    this.blocks = blocks;
    this.query = query;
    this.form = form;
    this.runner = runner;
    this.partitioning = partitioning;
  }

  /** {@code query} is the user's that it stands for. */
  public static Subplan of(Rel root, @Nullable BoundQuery query, Form form) {
    List<Block> blocks = new ArrayList<>(1);
    collect(root, blocks);
    return new Subplan(root, blocks, query, form, Runner.UNPLANNED, Partitioning.UNKNOWN);
  }

  private static void collect(Rel rel, List<Block> blocks) {
    if (rel instanceof Rel.SetOp operation) {
      operation.branches().forEach(branch -> collect(branch, blocks));
    } else {
      blocks.add(new Block((Rel.Project) rel));
    }
  }

  public Rel root() {
    return root;
  }

  /** Null for one that a rule has made. */
  public @Nullable BoundQuery query() {
    return query;
  }

  public Form form() {
    return form;
  }

  public boolean isUnparsed() {
    return form == Form.UNPARSED;
  }

  public Runner runner() {
    return runner;
  }

  public Partitioning partitioning() {
    return partitioning;
  }

  /** Its SELECTs, from left to right. */
  public List<Block> blocks() {
    return blocks;
  }

  public Block first() {
    return blocks.get(0);
  }

  /** Whether it has a set operation other than UNION ALL. */
  public boolean comparesBranches() {
    return query != null && blocks.size() > 1 && query.comparesBranches();
  }

  public List<ColumnId> outputs() {
    if (outputs == null) {
      outputs = root.outputs();
    }
    return outputs;
  }

  public ReadSet reads() {
    if (reads == null) {
      reads = ReadSet.of(this);
    }
    return reads;
  }

  public Summary summary() {
    if (summary == null) {
      summary = blocks.stream().map(Summary::of).reduce(Summary.NOTHING, Summary::plus);
    }
    return summary;
  }

  /** Of a query that each shard runs, the tables that are shuffled for it. */
  List<Rel.Scan> shuffled() {
    if (shuffled == null) {
      shuffled =
          runner != Runner.EACH_SHARD
              ? List.of()
              : blocks.stream()
                  .flatMap(block -> block.shuffled().stream())
                  .limit(MOST_SHUFFLED)
                  .toList();
    }
    return shuffled;
  }

  Rel.@Nullable Sort ordering() {
    if (sorts == null) {
      sorts =
          blocks.stream().map(block -> Ordering.of(block.root())).filter(Objects::nonNull).toList();
    }
    return sorts.isEmpty() ? null : sorts.get(0);
  }

  /** The first of the user's tables in it. */
  TableRef subject() {
    TableRef own = first().root().origin().subject();
    return own != null ? own : first().allSources().get(0).subject();
  }

  /** With other SELECTs in the place of its own. */
  public Subplan with(List<Block> others) {
    return with(others, form, runner, partitioning);
  }

  /** With each of its SELECTs mapped; itself if none changes. */
  public Subplan map(UnaryOperator<Block> each) {
    List<Block> others = Lists.map(blocks, each);
    return others.equals(blocks) ? this : with(others);
  }

  /**
   * With each query of the statement's own text mapped, from the outermost in; itself if none
   * changes.
   */
  public Subplan everywhere(UnaryOperator<Subplan> each) {
    return everywhere(each, new HashMap<>());
  }

  private Subplan everywhere(UnaryOperator<Subplan> each, Map<Subplan, Subplan> done) {
    Subplan result = done.get(this);
    if (result == null) {
      result =
          !first().isOwnText()
              ? this
              : each.apply(this)
                  .map(
                      block ->
                          block.mapSources(
                              source -> {
                                Subplan inner =
                                    source instanceof Rel.Derived derived
                                        ? derived.subplan().everywhere(each, done)
                                        : null;
                                return source instanceof Rel.Derived derived
                                        && inner != null
                                        && !inner.equals(derived.subplan())
                                    ? derived.with(inner)
                                    : source;
                              }));
      done.put(this, result);
    }
    return result;
  }

  public Subplan with(List<Block> others, Form written, Runner by, Partitioning rows) {
    return new Subplan(rebuilt(root, new ArrayDeque<>(others)), others, query, written, by, rows);
  }

  private static Rel rebuilt(Rel rel, Deque<Block> blocks) {
    return rel instanceof Rel.SetOp operation
        ? new Rel.SetOp(
            Lists.map(operation.branches(), branch -> rebuilt(branch, blocks)), operation.steps())
        : blocks.pop().root();
  }

  /** Itself and all that it reads, each once and before those inside it. */
  public Set<Subplan> all(boolean closedViewsToo) {
    Set<Subplan> all = new LinkedHashSet<>();
    collect(all, closedViewsToo);
    return all;
  }

  private void collect(Set<Subplan> all, boolean closedViewsToo) {
    for (Block block : all.add(this) ? blocks : List.<Block>of()) {
      for (Rel.Source source : block.allSources()) {
        if (source instanceof Rel.Derived derived && (closedViewsToo || !derived.isClosedView())) {
          derived.subplan().collect(all, closedViewsToo);
        }
      }
    }
  }

  /** Every SELECT whose text a plan can change. */
  public List<Block> allBlocks() {
    return blocksOf(all(false));
  }

  /** The same, and those of the views that the server reads as they are. */
  public List<Block> allBlocksWithClosedViews() {
    return blocksOf(all(true));
  }

  private static List<Block> blocksOf(Set<Subplan> subplans) {
    return subplans.stream().flatMap(subplan -> subplan.blocks.stream()).toList();
  }

  /** The same for what that table reads. */
  public static List<Block> blocksIn(Rel.Source source) {
    return source instanceof Rel.Derived derived && !derived.isClosedView()
        ? derived.subplan().allBlocks()
        : List.of();
  }

  /** The findings in those SELECTs. Their sites may be in several texts. */
  public List<Finding> findings() {
    return allBlocks().stream().flatMap(block -> block.findings().stream()).toList();
  }
}
