package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.syntax.Query;
import dev.shardwise.rewriter.syntax.SetOperation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query whose names are resolved. There is one for each query in a text, however often used. */
public final class BoundQuery {
  /** What its rows are for. */
  public enum Role {
    RESULT,
    TABLE,
    IN_OPERAND,
    SCALAR
  }

  private final Query written;
  private final Text text;
  private final Role role;
  private final boolean comparesBranches;
  final List<BoundSelect> branches = new ArrayList<>(1);
  final Set<BoundSelect> readers = new LinkedHashSet<>(2);
  boolean recursive;
  private boolean readsShards;
  private final Set<BoundSelect> correlations = new HashSet<>(0);
  private @Nullable Columns columns;
  private boolean columnsRead;

  BoundQuery(Query written, Text text, Role role) {
    this.written = written;
    this.text = text;
    this.role = role;
    this.comparesBranches = sifts(written);
  }

  public Query written() {
    return written;
  }

  public Text text() {
    return text;
  }

  public Role role() {
    return role;
  }

  /** Its SELECTs: several under a set operation. */
  public List<BoundSelect> branches() {
    return branches;
  }

  public BoundSelect first() {
    return branches.get(0);
  }

  /** The SELECTs that have it in their FROM. */
  public Set<BoundSelect> readers() {
    return readers;
  }

  /** Whether it is the definition of a CTE that reads itself. */
  public boolean isRecursive() {
    return recursive;
  }

  public boolean readsShards() {
    return readsShards;
  }

  /** Whether it reads a column of a SELECT around it. */
  boolean isCorrelated() {
    return !correlations.isEmpty();
  }

  void noteWhatItReads() {
    for (BoundSelect select : branches) {
      correlations.addAll(select.correlations);
      for (Relation relation : select.relations()) {
        BoundQuery inner = relation.query();
        readsShards |= relation.readsShards();
        correlations.addAll(inner == null ? Set.of() : inner.correlations);
      }
      correlations.remove(select);
    }
  }

  /** Whether a set operation of that kind in it may remove duplicates. */
  public boolean deduplicates(SetOperation.Kind kind) {
    return deduplicates(written, kind);
  }

  private static boolean deduplicates(Query query, SetOperation.Kind kind) {
    return query instanceof SetOperation operation
        && (operation.steps().stream().anyMatch(step -> step.kind() == kind && deduplicates(step))
            || operation.branches().stream().anyMatch(branch -> deduplicates(branch, kind)));
  }

  private static boolean deduplicates(SetOperation.Step step) {
    return step.kind() == SetOperation.Kind.UNION
        ? step.quantifier() != SetOperation.Quantifier.ALL
        : step.quantifier() == SetOperation.Quantifier.DISTINCT;
  }

  /** Whether it has a set operation other than UNION ALL. */
  public boolean comparesBranches() {
    return comparesBranches;
  }

  private static boolean sifts(Query query) {
    return query instanceof SetOperation operation
        && (operation.steps().stream()
                .anyMatch(step -> step.kind() != SetOperation.Kind.UNION || deduplicates(step))
            || operation.branches().stream().anyMatch(BoundQuery::sifts));
  }

  /** The result as a table, or null where its columns are not known, or two have one name. */
  public @Nullable Columns columns() {
    if (!columnsRead) {
      columns = readColumns();
      columnsRead = true;
    }
    return columns;
  }

  private @Nullable Columns readColumns() {
    List<Output> outputs = first().outputs();
    if (outputs == null || first().repeatsLabel()) {
      return null;
    }
    List<Column> all = new ArrayList<>(outputs.size());
    for (Output output : outputs) {
      all.add(Column.of(output.label(), commonType(all.size(), output.type()).name()));
    }
    return new Columns(all);
  }

  private DataType commonType(int position, DataType first) {
    for (BoundSelect branch : branches) {
      List<Output> outputs = branch.outputs();
      if (outputs == null
          || position >= outputs.size()
          || !outputs.get(position).type().equals(first)) {
        return DataType.UNKNOWN;
      }
    }
    return first;
  }
}
