package dev.shardwise.it.differential;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.util.Collections;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.FieldAccessor;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;

/**
 * The conditions that keep a plan right: each is a class, a method that it has or calls, and a
 * careless answer.
 */
enum Safeguard {
  SAME_LAYOUT("layout.Colocator", "areOneCluster", true),
  SAME_SHARDING_FUNCTION("layout.Colocator", "haveOneFunction", true),
  SAME_KEY_TYPES("layout.Colocator", "hashAlike", true),
  WHOLE_KEY_PAIRED("layout.Colocator", "isWholeKey", true),
  VERIFIED_PLACEMENT("layout.Colocator", "isTrusted", true),
  ALIASES_SHADOW("bind.NameBinder", "columnWins", true),
  CTES_SHADOW("bind.Binder", "cte", FixedValue.nullValue()),
  NAMES_KEPT("bind.Renamer", "fits", true),
  OPTIONAL_SIDE_UNPLACED("rel.Partitioning", "unlessPadded", FixedValue.argument(0)),
  BROADCAST_SIDE_UNPLACED("distribute.RightSide", "broadcastOf", FixedValue.argument(0)),
  NO_LIMIT_PER_SHARD("rel.Requirement", "oneNode", FieldAccessor.ofField("ANY")),
  PARTITIONED_BY_KEY(
      "rel.Rel$Window",
      "partitions",
      MethodCall.invoke(
          new TypeDescription.ForLoadedType(Collections.class)
              .getDeclaredMethods()
              .filter(named("emptyList"))
              .getOnly())),
  GROUPED_BY_KEY("rel.Requirement", "isAmong", true),
  MERGED_ON_INITIATOR("hazard.Pushdown", "isBeforeMerge", true),
  OLD_ANALYZER_FIRST_JOIN("distribute.OnShards", "runsEveryJoin", true),
  JOIN_KIND_BROADCASTS("distribute.JoinStrategies", "mayRepeatRightSide", true),
  ONE_PUSHED_READ("hazard.Pushdown", "mayReachTwoReads", false),
  LABELS_KEPT("distribute.InStrategies", "showsInLabel", false),
  PER_SHARD_INSERT_PROVEN("distribute.InsertSelect", "mayRunPerShard", false),
  FILTER_NOT_INTO_OPTIONAL_SIDE("optimise.EarlyFilters", "wouldPadItsPartner", false),
  FILTER_NOT_BELOW_ROW_CHOICE("optimise.EarlyFilters", "wouldChooseAnother", false),
  FILTER_CANNOT_THROW("rel.Movability", "mayThrow", false),
  ONLY_INNER_JOINS_SWAP("optimise.JoinOrder", "isPlainInner", true),
  CUT_ONLY_UNPRESERVED_SIDE("optimise.SemiJoinReduction", "padsLeft", false),
  DISTINCT_NOT_BEFORE_LIMIT("optimise.DistinctIn", "keepsSomeRows", false),
  FULL_JOIN_NOT_MIRRORED("optimise.JoinOrder", "isRight", true),
  CARRIED_ONLY_TO_UNPRESERVED_SIDE("rel.KeyFilters", "filtersCommuteFrom", true),
  KEY_IN_EVERY_BRANCH("recast.FactorOr", "isInEveryBranch", true),
  EXISTS_IS_NEVER_NULL("recast.Decorrelate", "nullShows", false),
  ROW_WITHOUT_GROUP_KEPT("recast.Decorrelate", "isNullWith", true),
  FILTER_NOT_BELOW_LIMIT("recast.FilterSubquery", "takesAllRows", true),
  MERGED_FILTER_NOT_ON_OPTIONAL_SIDE("recast.MergeSubquery", "whereMayGoFirst", true),
  LIMIT_ONLY_BEFORE_LEFT_JOINS("recast.LimitEarly", "keepsEveryLeftRow", true),
  ORDER_KEPT("rel.Ordering", "isRequiredBy", false),
  UNSPLIT_AGGREGATE_SEES_EVERY_ROW("recast.PartialAggregates", "ignoresRepeats", true),

  SUBQUERY_NOT_CUT_BELOW_LIMIT("recast.CutSubquery$Cutter", "takesAllRows", true),
  NO_MERGE_IN_A_SUBQUERY_SKIPPED("optimise.FinishOnShards", "settingStaysHarmless", true);

  final String type;
  final String method;

  @SuppressWarnings("ImmutableEnumChecker") // A fixed value has no state.
  final Implementation careless;

  /** For a method that the class only calls. */
  final boolean answer;

  Safeguard(String type, String method, boolean careless) {
    this(type, method, FixedValue.value(careless), careless);
  }

  Safeguard(String type, String method, Implementation careless) {
    this(type, method, careless, false);
  }

  Safeguard(String type, String method, Implementation careless, boolean answer) {
    this.answer = answer;
    this.type = "dev.shardwise.rewriter." + type;
    this.method = method;
    this.careless = careless;
  }
}
