package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Keys;
import dev.shardwise.rewriter.catalog.Locality;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Distribution;
import dev.shardwise.rewriter.relation.Envelope;
import dev.shardwise.rewriter.relation.Exchange;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Sharding;
import dev.shardwise.rewriter.relation.Side;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Tokens;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * FINAL runs on each shard, so it merges a row's versions only if they lie together. Where they are
 * known not to, and the engine says which wins, the initiator merges them.
 */
public record Finals(Context context, Colocation colocation) {

  /**
   * Why the versions of a row may lie on several shards.
   *
   * @param known whether a check has shown that, or has found misplaced rows
   */
  private record Parting(Table table, Engine.Plain engine, Reason because, boolean known) {}

  /** What a SELECT on the shards would get wrong, and the initiator can mend; or null. */
  @Nullable Obstacle obstacle(BoundSelect select) {
    for (Input input : select.inputs()) {
      Parting parting = parting(select, input);
      if (parting != null && merge(select, input, parting) != null) {
        Reason reason = Phrase.VERSIONS_LIE_APART.of(parting.table().name(), parting.because());
        return new Obstacle(Site.of(input), Rule.FINAL_ACROSS_SHARDS, reason, true);
      }
    }
    return null;
  }

  /** The side as the initiator must read it. */
  Side merging(BoundSelect select, Side side) {
    Input input = side.input();
    Parting parting = parting(select, input);
    Envelope.Merge merge = parting == null ? null : merge(select, input, parting);
    if (parting == null || merge == null) {
      return side;
    }
    Reason reason = Phrase.VERSIONS_MERGED.of(parting.table().name(), parting.because());
    Finding finding =
        Finding.edit(Site.of(input), Strategy.GATHER, Rule.FINAL_ACROSS_SHARDS, reason)
            .wrongAsWritten(true);
    return new Side(
            input,
            side.rows(),
            Exchange.GATHER,
            side.envelopeOrPlain().merging(merge),
            side.findings())
        .noting(finding);
  }

  /** What is left to say of a FINAL that no plan mends, at that site. */
  public Optional<Finding> problem(BoundSelect select, Input input, Site site) {
    Parting parting = parting(select, input);
    if (parting == null || merge(select, input, parting) != null) {
      return Optional.empty();
    }
    boolean wrong =
        parting.known()
            && areSpread(parting.table(), parting.engine())
            && !addsUpAgain(select, parting.engine());
    Phrase phrase = wrong ? Phrase.VERSIONS_CANNOT_BE_MERGED : Phrase.VERSIONS_PART;
    return Optional.of(
        Finding.doubt(
                site,
                Rule.FINAL_ACROSS_SHARDS,
                phrase.of(parting.table().name(), parting.because()))
            .wrongAsWritten(wrong));
  }

  private @Nullable Parting parting(BoundSelect select, Input input) {
    Table table =
        input.relation() instanceof Relation.Sharded sharded ? sharded.distributed() : null;
    if (table == null
        || !isFinal(select, input)
        || !(context.stored(table).engine() instanceof Engine.Plain local)
        || !local.mergesRows()
        || Shards.of(context, Stream.of(input.relation())).areOneNode()) {
      return null;
    }
    Distribution claimed = colocation.keys().of(table);
    Sharding sharding = claimed.isKnown() ? claimed.keys().get(0).sharding() : null;
    if (sharding == null || !followsFrom(sharding, local.sortingKey())) {
      Reason because =
          sharding == null ? claimed.lost() : Phrase.KEY_NOT_IN_ORDER_BY.of(sharding.columns());
      return new Parting(table, local, because, areSpread(table, local));
    }
    return !colocation.isTrusted(sharding)
            && !colocation.assumeIfValidated(sharding)
            && context.catalog().placement(table).verdict() == Placement.Verdict.MISPLACED
        ? new Parting(table, local, Phrase.SOME_ROWS_MISPLACED.of(), true)
        : null;
  }

  private boolean isFinal(BoundSelect select, Input input) {
    return (input.source().isFinal()
            && !context.server().ignoresFinal(input.index(), select.inputs().size()))
        || context.settings().mayBeOn(Setting.FINAL);
  }

  private boolean areSpread(Table table, Engine.Plain local) {
    Keys keys = new Keys(table, local.sortingKey());
    return !local.sortingKey().isEmpty()
        && context.catalog().locality(keys, keys) == Locality.SPREAD;
  }

  /** Null unless the versions are known to lie apart, and can be merged. */
  private Envelope.@Nullable Merge merge(BoundSelect select, Input input, Parting parting) {
    Table local = context.stored(parting.table());
    if (!parting.known()
        || !parting.engine().name().endsWith("ReplacingMergeTree")
        || parting.engine().sortingKey().isEmpty()
        || !local.columns().stream().allMatch(column -> input.column(column.name()) != null)
        || (!input.source().isFinal() && context.settings().mayBeOff(Setting.FINAL))) {
      return null;
    }
    List<String> key = new ArrayList<>(parting.engine().sortingKey());
    if (context.settings().mayBeOn(Setting.DO_NOT_MERGE_ACROSS_PARTITIONS_SELECT_FINAL)) {
      key.add("_partition_id");
    }
    List<String> columns = context.catalog().versionColumns(local);
    Envelope.Merge merge =
        new Envelope.Merge(
            key,
            columns.isEmpty() ? null : columns.get(0),
            columns.size() < 2 ? null : columns.get(1));
    // With no version the last insert wins, which the shards cannot tell. The key is alike in all.
    boolean says =
        merge.version() != null || select.columnsRead(input).stream().allMatch(merge::keeps);
    // The shards must not drop a deleted row, which may hide an older one on another.
    return says && (merge.deleted() == null || !context.settings().mayBeOn(Setting.FINAL))
        ? merge
        : null;
  }

  /** A sum over the shards' partial sums is the sum. So may be one that a SELECT above takes. */
  private static boolean addsUpAgain(BoundSelect select, Engine.Plain local) {
    return local.name().matches(".*(Summing|Aggregating)MergeTree")
        && (select.aggregates() || !select.isOutermost())
        && select.scalars().stream().noneMatch(part -> part.is("count"));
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
