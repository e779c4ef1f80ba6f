package dev.shardwise.it.differential;

import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;

/**
 * The conditions that keep a plan right: each is a method, and what a careless one would return.
 */
enum Safeguard {
  SAME_LAYOUT("distribute.Colocation", "areOneCluster", true),
  SAME_SHARDING_FUNCTION("distribute.Colocation", "haveOneFunction", true),
  SAME_KEY_TYPES("distribute.Colocation", "hashAlike", true),
  WHOLE_KEY_PAIRED("distribute.Colocation", "isWholeKey", true),
  VERIFIED_PLACEMENT("distribute.Colocation", "isTrusted", true),
  ALIASES_SHADOW("bind.NameBinder", "columnWins", true),
  CTES_SHADOW("bind.Binder", "cte", FixedValue.nullValue()),
  NAMES_KEPT("bind.Respelling", "fits", true),
  OPTIONAL_SIDE_UNPLACED("relation.Operator$Join", "unlessPadded", FixedValue.argument(0)),
  BROADCAST_SIDE_UNPLACED("relation.Operator$Join", "keepsRightRowsInPlace", true),
  NO_LIMIT_PER_SHARD("relation.Stages", "limits", false),
  PARTITIONED_BY_KEY("relation.Operator$Window", "partitionsBy", true),
  GROUPED_BY_KEY("relation.Operator$Aggregate", "groupsBy", true),
  MERGED_ON_INITIATOR("distribute.Pushdown", "isBeforeMerge", true),
  OLD_ANALYZER_FIRST_JOIN("distribute.OnShards", "runsEveryJoin", true),
  JOIN_KIND_BROADCASTS("distribute.JoinStrategies", "mayRepeatRightSide", true),
  ONE_PUSHED_READ("distribute.Pushdown", "mayReachTwoReads", false),
  LABELS_KEPT("distribute.InStrategies", "showsInLabel", false),
  PER_SHARD_INSERT_PROVEN("distribute.InsertSelect", "mayRunPerShard", false),
  FILTER_NOT_INTO_OPTIONAL_SIDE("optimise.EarlyFilters", "wouldPadItsPartner", false),
  FILTER_NOT_BELOW_ROW_CHOICE("optimise.EarlyFilters", "wouldChooseAnother", false),
  FILTER_CANNOT_THROW("optimise.EarlyFilters", "cannotThrow", true),
  ONLY_INNER_JOINS_SWAP("optimise.JoinOrder", "isSymmetric", true),
  CUT_ONLY_UNPRESERVED_SIDE("optimise.CutToLeftKeys", "returnsUnmatchedRightRows", false),
  DISTINCT_NOT_BEFORE_LIMIT("optimise.DistinctIn", "keepsSomeRows", false),
  FULL_JOIN_NOT_MIRRORED("optimise.JoinOrder", "mirrors", true),
  CARRIED_ONLY_TO_UNPRESERVED_SIDE("optimise.CarryFilter", "keepsNoUnmatchedRightRow", true),
  KEY_IN_EVERY_BRANCH("restate.FactorOr", "isInEveryBranch", true),
  EXISTS_IS_NEVER_NULL("restate.Decorrelate", "nullShows", false),
  ROW_WITHOUT_GROUP_KEPT("restate.Decorrelate", "isNullWith", true),
  FILTER_NOT_BELOW_LIMIT("restate.FilterSubquery", "mayFilter", true),
  MERGED_FILTER_NOT_ON_OPTIONAL_SIDE("restate.MergeSubquery", "mayFilterLater", true),
  LIMIT_ONLY_BEFORE_LEFT_JOINS("restate.LimitEarly", "keepsEveryLeftRow", true),
  UNSPLIT_AGGREGATE_SEES_EVERY_ROW("restate.PartialAggregates", "ignoresRepeats", true);

  final String type;
  final String method;

  @SuppressWarnings("ImmutableEnumChecker") // A fixed value has no state.
  final Implementation careless;

  Safeguard(String type, String method, boolean careless) {
    this(type, method, FixedValue.value(careless));
  }

  Safeguard(String type, String method, Implementation careless) {
    this.type = "dev.shardwise.rewriter." + type;
    this.method = method;
    this.careless = careless;
  }
}
