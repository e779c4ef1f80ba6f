package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.Colocator;
import dev.shardwise.rewriter.layout.Shards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * FINAL runs on each shard, so it merges a row's versions only if they lie together. Where they are
 * known not to, and the engine says which wins, the initiator merges them.
 */
public record Finals(Context context, Colocator colocator) {

  /**
   * Why the versions of a row may lie on several shards.
   *
   * @param known whether a check has shown that, or has found misplaced rows
   */
  private record Parting(Table table, Engine.Plain engine, Reason because, boolean known) {}

  /**
   * How a ReplacingMergeTree keeps one row for each key.
   *
   * @param version the column whose highest value wins; null if any row will do
   * @param deleted the column by which the winner says that there is no row, or null
   */
  private record Merge(
      List<Expression> key, @Nullable ColumnId version, @Nullable ColumnId deleted) {}

  /** What a SELECT on the shards would get wrong, and the initiator can mend; or null. */
  @Nullable Obstacle obstacle(Block block) {
    for (Rel.Source source : block.sources()) {
      Parting parting = parting(source);
      if (parting != null && merge((Rel.Scan) source, parting) != null) {
        return new Obstacle(
            source.site(),
            Rule.FINAL_ACROSS_SHARDS,
            Phrase.VERSIONS_LIE_APART.of(parting.table().name(), parting.because()),
            true);
      }
    }
    return null;
  }

  /** The table as the initiator must read it. */
  Rel merging(Rel table) {
    Rel.Source source = Rel.sourceOf(table);
    Parting parting = parting(source);
    Merge merge = parting == null ? null : merge((Rel.Scan) source, parting);
    if (parting == null || merge == null) {
      return table;
    }
    Finding finding =
        Finding.edit(
                source.site(),
                Strategy.GATHER,
                Rule.FINAL_ACROSS_SHARDS,
                Phrase.VERSIONS_MERGED.of(parting.table().name(), parting.because()))
            .wrongAsWritten(true);
    Rel.Scan scan = (Rel.Scan) source.noting(finding);
    // The shards must not drop a deleted row, which may hide an older one on another.
    Rel read = Rel.withSource(table, merge.deleted() == null ? scan : scan.withFinal(false));
    return Wrappers.changed(read, wrapper -> winners(wrapper, merge, scan.ref()));
  }

  private static Block winners(Block wrapper, Merge merge, TableRef table) {
    Rel rows = wrapper.root().input();
    ColumnId version = merge.version();
    ColumnId deleted = merge.deleted();
    if (version != null) {
      // Of two rows with one version on one shard, the engine keeps the later.
      Expression block =
          Expression.call(
              "toInt64",
              Expression.call(
                  "arrayElement",
                  Expression.call(
                      "splitByChar", new Expression.Constant("_"), table.column("_part")),
                  new Expression.Constant(3L)));
      rows =
          new Rel.Sort(
              rows, deleted == null ? List.of(version) : List.of(version, block), List.of(), false);
    }
    Rel.Project inner =
        Wrappers.star(Rel.Limit.firstOfEach(rows, Rel.Limit.Kind.LIMIT_BY, merge.key()));
    Rel.Item mark = deleted == null ? null : Rel.Item.computing(deleted);
    Rel kept =
        Wrappers.behindBarrier(
            mark == null ? inner : inner.withItems(Lists.plus(inner.items(), mark)));
    kept =
        mark == null
            ? kept
            : Rel.Filter.where(
                kept, List.of(Expression.call("equals", mark.column(), Expression.Constant.ZERO)));
    return new Block(Wrappers.star(kept).with(wrapper.choice().with(Option.GATHERED)));
  }

  /** What is left to say of a FINAL that no plan mends, at that site. */
  public Optional<Finding> problem(Block block, Rel.Source source, Rel.Source used) {
    Parting parting = parting(source);
    if (parting == null || merge((Rel.Scan) source, parting) != null) {
      return Optional.empty();
    }
    boolean wrong =
        parting.known()
            && areSpread(parting.table(), parting.engine())
            && !addsUpAgain(block, parting.engine());
    Phrase phrase = wrong ? Phrase.VERSIONS_CANNOT_BE_MERGED : Phrase.VERSIONS_PART;
    return Optional.of(
        Finding.doubt(
                used.site(),
                Rule.FINAL_ACROSS_SHARDS,
                phrase.of(parting.table().name(), parting.because()))
            .wrongAsWritten(wrong));
  }

  private @Nullable Parting parting(Rel.Source source) {
    Table table =
        source.relation() instanceof Relation.Sharded sharded ? sharded.distributed() : null;
    if (table != null
        && ((Rel.Scan) source).isFinal()
        && context.stored(table).equals(table)
        && !Shards.of(context, source).areOneNode()) {
      // The initiator lacks the local table, so only a table with no key is known to part them.
      return colocator
          .keys()
          .of(table)
          .against()
          .map(why -> new Parting(table, new Engine.Plain("", List.of()), why, false))
          .orElse(null);
    }
    if (table == null
        || !(((Rel.Scan) source).isFinal() || context.settings().mayBeOn(Setting.FINAL))
        || !(context.stored(table).engine() instanceof Engine.Plain local)
        || !local.mergesRows()
        || Shards.of(context, source).areOneNode()) {
      return null;
    }
    Result<Sharding, Reason> claimed = colocator.keys().of(table);
    Sharding sharding = claimed.value().orElse(null);
    if (sharding == null || !followsFrom(sharding, local.sortingKey())) {
      Reason because =
          sharding == null
              ? claimed.against().orElseThrow()
              : Phrase.KEY_NOT_IN_ORDER_BY.of(sharding.columns());
      return new Parting(table, local, because, areSpread(table, local));
    }
    return !colocator.isTrusted(sharding)
            && !colocator.assumeIfValidated(sharding)
            && context.catalog().placement(table).verdict() == Placement.Verdict.MISPLACED
        ? new Parting(table, local, Phrase.SOME_ROWS_MISPLACED.of(), true)
        : null;
  }

  private boolean areSpread(Table table, Engine.Plain local) {
    Keys keys = new Keys(table, local.sortingKey());
    return !local.sortingKey().isEmpty()
        && context.catalog().locality(keys, keys) == Locality.SPREAD;
  }

  /** Null unless the versions are known to lie apart, and can be merged. */
  private @Nullable Merge merge(Rel.Scan scan, Parting parting) {
    Table local = context.stored(parting.table());
    TableRef table = scan.ref();
    if (!parting.known()
        || !parting.engine().name().endsWith("ReplacingMergeTree")
        || parting.engine().sortingKey().isEmpty()
        || !local.columns().stream()
            .allMatch(column -> table.column(column.name()).type().isKnown())
        || (!scan.isFinal() && context.settings().mayBeOff(Setting.FINAL))) {
      return null;
    }
    List<Expression> key = Lists.map(parting.engine().sortingKey(), table::expression);
    if (context.settings().mayBeOn(Setting.DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL)) {
      key = Lists.plus(key, table.column("_partition_id"));
    }
    List<ColumnId> columns = Lists.map(context.catalog().versionColumns(local), table::column);
    // With no version the last insert wins, which the shards cannot tell. The key is alike in all.
    boolean says = !columns.isEmpty() || key.containsAll(scan.outputs());
    return says && (columns.size() < 2 || !context.settings().mayBeOn(Setting.FINAL))
        ? new Merge(
            key,
            columns.isEmpty() ? null : columns.get(0),
            columns.size() < 2 ? null : columns.get(1))
        : null;
  }

  /** A sum over the shards' partial sums is the sum. So may be one that a SELECT above takes. */
  private static boolean addsUpAgain(Block block, Engine.Plain local) {
    return local.name().matches(".*(Summing|Aggregating)MergeTree")
        && (block.aggregates() || !block.isOutermost())
        && !block.computes(part -> part.is("count"));
  }

  /** Whether the key reads its columns only through whole expressions of the sorting key. */
  private static boolean followsFrom(Sharding sharding, List<String> sortingKey) {
    Set<List<String>> sorted = new HashSet<>();
    for (String expression : sortingKey) {
      Tokens tokens = Tokens.of(expression);
      sorted.add(words(tokens, new Span(0, tokens.size())));
    }
    if (sharding.declared()) {
      return sorted.contains(sharding.columns());
    }
    Tokens key = Tokens.of(Objects.requireNonNull(sharding.engine().shardingKey()));
    return followsFrom(key, Statement.parseExpression(key), sorted);
  }

  private static boolean followsFrom(Tokens key, Expr part, Set<List<String>> sorted) {
    return sorted.contains(words(key, part.span()))
        || (!(part instanceof Expr.Name)
            && part.children().stream().allMatch(child -> followsFrom(key, child, sorted)));
  }

  private static List<String> words(Tokens tokens, Span span) {
    return IntStream.range(span.from(), span.to()).mapToObj(tokens::value).toList();
  }
}
