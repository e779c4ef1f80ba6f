package dev.shardwise.rewriter.optimise;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.layout.ShardingKeys;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Sharding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Sends a SELECT only to the shard that has its rows, where WHERE leaves the sharding key one
 * value. The server picks that shard, so one plan serves every literal and parameter.
 */
record OneShard(Tools tools) implements UnaryOperator<Block> {
  /** The server converts a literal to these as a comparison does. */
  private static final Pattern KEY_TYPE = Pattern.compile("U?Int(8|16|32|64)|String|UUID");

  @Override
  public Block apply(Block plan) {
    Context context = tools.context();
    Rel.Exchange gather = plan.gather();
    if (gather == null
        || plan.where().isEmpty()
        || !(plan.tables().get(0) instanceof Rel.Scan first)
        || !tools.sizes().isLarge(first)
        || !first.partitioning().hasKey()
        || plan.pads(0)
        || !tools.mayOptimise(plan)
        || !context.mayRecast(Rule.ONE_SHARD)
        || tools.skipping().isOn()
        || context.hasPrewhereOrQualify()) {
      return plan;
    }
    Sharding own = first.partitioning().keys().get(0).sharding();
    Map<Setting, String> settings = context.server().neededToSkipShards();
    List<Sharding> claims =
        isPinned(gather.input())
                && !settings.isEmpty()
                && hasPlainKey(own)
                && repaysValidation(plan, own)
            ? allThatMaySkip(own)
            : List.of();
    Colocation placed = claims.isEmpty() ? null : tools.colocator().assuming(claims);
    return placed == null
        ? plan
        : plan.with(
            plan.choice()
                .assuming(placed)
                .with(Option.ONE_SHARD)
                .noting(
                    List.of(
                        Finding.setting(
                                plan.site(),
                                Rule.ONE_SHARD,
                                Phrase.ONE_SHARD_ASKED.of(first.label()),
                                settings)
                            .under(Strategy.COLOCATE))));
  }

  private static boolean isPinned(Rel rows) {
    return Lists.any(
        Partitioning.of(rows).keys(),
        key -> key.slots().stream().allMatch(Expression.Literal.class::isInstance));
  }

  private static boolean hasPlainKey(Sharding sharding) {
    return sharding.columns().stream()
        .allMatch(
            name ->
                sharding
                    .table()
                    .column(name)
                    .filter(
                        column ->
                            column.kind() != Column.Kind.ALIAS
                                && KEY_TYPE
                                    .matcher(new DataType(column.type()).plain().name())
                                    .matches())
                    .isPresent());
  }

  /** A validation asks every shard. That is no gain over a look-up in each shard's index. */
  private boolean repaysValidation(Block plan, Sharding own) {
    Context context = tools.context();
    boolean indexed =
        context.stored(own.table()).engine() instanceof Engine.Plain engine
            && !engine.primaryKey().isEmpty()
            && own.columns().contains(engine.primaryKey().get(0));
    return tools.sizes().forced()
        || !context.catalog().provesPlacement()
        || tools.colocator().isTrusted(own)
        || Lists.any(plan.choices(), choice -> choice.isColocated())
        || (!indexed && tools.costs().readsLongerThanItValidates(plan));
  }

  /**
   * The setting may reach each table of the statement. Empty if one could be skipped by a key that
   * is not known to hold.
   */
  private List<Sharding> allThatMaySkip(Sharding own) {
    Set<Sharding> claims = new LinkedHashSet<>(List.of(own));
    for (Relation.Sharded table : tools.context().sharded()) {
      Table distributed = table.distributed();
      Sharding claim = tools.colocator().keys().shardingOf(table);
      if (distributed == null
          || !distributed.equals(table.table())
          || !(tools.context().stored(distributed).engine() instanceof Engine.Plain)) {
        return List.of();
      }
      Engine.Distributed engine = (Engine.Distributed) distributed.engine();
      if (claim != null && !claim.declared() && hasPlainKey(claim)) {
        claims.add(claim);
      } else if (claim != null
          || (engine.shardingKey() != null && !ShardingKeys.isRandom(engine))) {
        return List.of();
      }
    }
    return List.copyOf(claims);
  }
}
