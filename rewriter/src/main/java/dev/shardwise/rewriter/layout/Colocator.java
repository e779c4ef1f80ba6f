package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.bind.DataType;
import dev.shardwise.rewriter.catalog.Cluster;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Placement;
import dev.shardwise.rewriter.catalog.PlacementProof;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Hint;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Sharding;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Proves that rows which match are on the same shard. */
public final class Colocator {
  /** A sharding function of these words sees a LowCardinality value as the plain one. */
  private static final Pattern OF_PLAIN_VALUES =
      Pattern.compile(
          "(?i)((#?\\d+|[(),%+*]|(city|sip|xx|metro|int|java)Hash(32|64)?|xxh3|murmurHash[23]_(32|64)"
              + "|farm(Hash|Fingerprint)64|halfMD5|CRC32|lower|upper) )+");

  private final Context context;
  private final ShardingKeys keys;
  private final Map<TableName, Reason> unproven;
  private final Set<Sharding> assumedElsewhere = new LinkedHashSet<>(0);

  /** {@code unproven} has the tables that an earlier plan found no evidence for, and why. */
  public Colocator(Context context, Map<TableName, Reason> unproven) {
    this.context = context;
    this.unproven = unproven;
    this.keys = new ShardingKeys(context);
  }

  public ShardingKeys keys() {
    return keys;
  }

  /** Given which left and right slots are equal in a match. May start a placement check. */
  public Result<Colocation, Reason> prove(
      Partitioning left, Partitioning right, BiPredicate<Expression, Expression> equal) {
    return prove(left, right, equal, table -> againstAssuming(table, !isStored()));
  }

  /** The same for mere advice, which is not worth a placement check. */
  public Result<Colocation, Reason> proveFromWhatIsKnown(
      Partitioning left, Partitioning right, BiPredicate<Expression, Expression> equal) {
    return prove(
        left, right, equal, table -> problem(table, context.catalog().knownPlacement(table)));
  }

  private Result<Colocation, Reason> prove(
      Partitioning left,
      Partitioning right,
      BiPredicate<Expression, Expression> equal,
      Function<Table, @Nullable Reason> placement) {
    Reason against = isStored() ? null : againstSettings();
    if (against != null) {
      return Result.no(against);
    }
    Result<Colocation, Reason> best = Result.no(left.hasKey() ? right.lost() : left.lost());
    boolean anyPaired = false;
    for (Partitioning.Key one : left.keys()) {
      for (Partitioning.Key other : right.keys()) {
        if (arePaired(one, other, equal)) {
          best = prove(one, other, placement);
          anyPaired = true;
        } else if (!anyPaired) {
          best = Result.no(Phrase.KEYS_NOT_MATCHED.of(one.sharding(), other.sharding()));
        }
        if (best instanceof Result.Yes) {
          return best;
        }
      }
    }
    return best;
  }

  private Result<Colocation, Reason> prove(
      Partitioning.Key one, Partitioning.Key other, Function<Table, @Nullable Reason> placement) {
    List<Sharding> claims = Stream.concat(one.claims().stream(), other.claims().stream()).toList();
    Reason against = differenceInMatches(one.sharding(), other.sharding());
    against = against != null ? against : misplacement(claims, placement);
    return against != null
        ? Result.no(against)
        : Result.yes(
            new Colocation(
                one.sharding(),
                other.sharding(),
                claims,
                claims.stream().filter(Sharding::isStored).noneMatch(this::isTrusted)));
  }

  private @Nullable Reason againstSettings() {
    Reason against = againstLocalTables();
    Setting replicas = context.server().parallelReplicas();
    if (against == null && context.server().makesEverythingGlobal()) {
      return Phrase.EVERYTHING_IS_GLOBAL.of();
    }
    return against == null && replicas != null && !context.settings().mayChange(replicas)
        ? Phrase.REPLICAS_SPLIT_LOCAL_TABLE.of(replicas)
        : against;
  }

  /** Why no local table may stand in for its Distributed one, or null. */
  public @Nullable Reason againstLocalTables() {
    if (context.options().colocate() == Options.Colocate.OFF && context.hint() != Hint.COLOCATE) {
      return Phrase.COLOCATION_OFF.of();
    }
    return context.server().filtersTables() ? Phrase.FILTER_MISSES_LOCAL_TABLE.of() : null;
  }

  private static boolean arePaired(
      Partitioning.Key one, Partitioning.Key other, BiPredicate<Expression, Expression> equal) {
    int size = one.slots().size();
    return size == other.slots().size()
        && isWholeKey(
            IntStream.range(0, size)
                .filter(at -> equal.test(one.slots().get(at), other.slots().get(at)))
                .count(),
            size);
  }

  private static boolean isWholeKey(long paired, int columns) {
    return paired == columns;
  }

  /** The {@link #difference} of keys that are compared, and not cast as an INSERT casts them. */
  public @Nullable Reason differenceInMatches(Sharding one, Sharding other) {
    Reason strict = difference(one, other);
    return strict != null && ConvertedKeys.placeAlike(one, other, OF_PLAIN_VALUES)
        ? differenceInShards(one.table(), other.table())
        : strict;
  }

  /** Why equal keys of the two may be on different shards, or null if they are placed alike. */
  public @Nullable Reason difference(Sharding one, Sharding other) {
    Reason shards = differenceInShards(one.table(), other.table());
    TableName first = one.table().name();
    TableName second = other.table().name();
    if (shards != null) {
      return shards;
    }
    if (!one.isStored() && one.equals(other)) {
      return null;
    }
    if (!one.isStored() || !haveOneFunction(one, other)) {
      return Phrase.FUNCTIONS_DIFFER.of(first, second, expression(one), expression(other));
    }
    for (int at = 0; at < one.columns().size(); at++) {
      DataType left = type(one, at);
      DataType right = type(other, at);
      if (!left.isKnown() || !right.isKnown()) {
        Sharding lacking = left.isKnown() ? other : one;
        return Phrase.NO_SUCH_KEY_COLUMN.of(lacking.table().name(), lacking.columns().get(at));
      }
      if (!hashAlike(left, right, one)) {
        return Phrase.KEY_TYPES_DIFFER.of(
            first, second, one.columns().get(at), left, other.columns().get(at), right);
      }
      if (left.holdsFloats()) {
        return Phrase.FLOAT_KEY.of(one.columns().get(at), left);
      }
    }
    return null;
  }

  private static boolean haveOneFunction(Sharding one, Sharding other) {
    return one.function().equals(other.function());
  }

  private static boolean hashAlike(DataType one, DataType other, Sharding sharding) {
    return one.equals(other)
        || (one.plain().equals(other.plain())
            && (sharding.declared() || OF_PLAIN_VALUES.matcher(sharding.function()).matches()));
  }

  private static DataType type(Sharding sharding, int at) {
    return new DataType(
        sharding.table().column(sharding.columns().get(at)).map(Column::type).orElse(""));
  }

  private static String expression(Sharding sharding) {
    return sharding.declared()
        ? sharding.function()
        : String.valueOf(sharding.engine().shardingKey());
  }

  public @Nullable Reason differenceInShards(Table one, Table other) {
    String cluster = ((Engine.Distributed) one.engine()).cluster();
    String otherCluster = ((Engine.Distributed) other.engine()).cluster();
    if (hasOwnDatabases(one) != hasOwnDatabases(other)
        || (hasOwnDatabases(one) && !cluster.equals(otherCluster))) {
      return Phrase.DATABASES_DIFFER.of(one.name(), other.name());
    }
    if (areOneCluster(cluster, otherCluster)) {
      return null;
    }
    Optional<Cluster> layout = context.catalog().cluster(cluster);
    Optional<Cluster> otherLayout = context.catalog().cluster(otherCluster);
    if (layout.isEmpty() || otherLayout.isEmpty()) {
      return Phrase.CLUSTERS_UNSEEN.of(one.name(), other.name());
    }
    return layout.equals(otherLayout)
        ? null
        : Phrase.CLUSTERS_DIFFER.of(one.name(), other.name(), cluster, otherCluster);
  }

  /**
   * Whether each replica has its part in its own {@code default_database}, which a layout does not
   * show.
   */
  private static boolean hasOwnDatabases(Table distributed) {
    return ((Engine.Distributed) distributed.engine()).local().database().isEmpty();
  }

  private static boolean areOneCluster(String one, String other) {
    return one.equals(other);
  }

  /**
   * Why the rows may not lie where these tables claim, or null, for a plan that assumes it other
   * than in an IN or JOIN. May start a placement check.
   */
  public @Nullable Reason misplacement(List<Sharding> claims) {
    Reason against = misplacement(claims, table -> againstAssuming(table, false));
    if (against == null) {
      claims.stream().filter(claim -> !isTrusted(claim)).forEach(assumedElsewhere::add);
    }
    return against;
  }

  /**
   * That these tables are placed as they claim, for a plan with no right side to prove it of. Null
   * if it may not be assumed.
   */
  public @Nullable Colocation assuming(List<Sharding> claims) {
    return againstSettings() != null
            || misplacement(claims, table -> againstAssuming(table, false)) != null
        ? null
        : new Colocation(
            claims.get(0), claims.get(0), claims, !claims.stream().allMatch(this::isTrusted));
  }

  /** Whether an earlier plan found that the table may not be colocated. */
  public boolean isUnproven(Table table) {
    return unproven.containsKey(table.name());
  }

  /** Whether a plan could assume it. May start a placement check. */
  public boolean mayAssume(Sharding claim) {
    return isTrusted(claim) || againstAssuming(claim.table(), false) == null;
  }

  /**
   * For a statement that is right as it is written unless rows are misplaced. Returns whether a
   * validation will see to that. An empty table counts too, as rows may come at any time.
   */
  public boolean assumeIfValidated(Sharding claim) {
    Placement.Verdict verdict =
        context.catalog().provesPlacement()
            ? context.catalog().proof(claim.table()).placement().verdict()
            : Placement.Verdict.UNKNOWN;
    boolean validated = verdict == Placement.Verdict.VERIFIED || verdict == Placement.Verdict.EMPTY;
    if (validated) {
      assumedElsewhere.add(claim);
    }
    return validated;
  }

  /** The placements that are assumed other than by an IN or JOIN. */
  public Set<Sharding> assumedElsewhere() {
    return assumedElsewhere;
  }

  private @Nullable Reason misplacement(
      List<Sharding> claims, Function<Table, @Nullable Reason> check) {
    // Every check is started before any verdict is judged, so that they need not wait in turn.
    Reason first = null;
    for (Sharding claim : claims) {
      Reason problem = isTrusted(claim) ? null : check.apply(claim.table());
      first = first == null ? problem : first;
    }
    return first;
  }

  /**
   * {@code inPart} is for a plan whose validation may find that it reads well-placed partitions
   * only.
   */
  private @Nullable Reason againstAssuming(Table table, boolean inPart) {
    if (!context.catalog().provesPlacement()) {
      return judged(table, context.catalog().placement(table));
    }
    if (unproven.containsKey(table.name())) {
      return unproven.get(table.name());
    }
    PlacementProof proof = context.catalog().proof(table);
    if (proof.keyMayChange() && context.settings().mayBeOn(Setting.APPLY_MUTATIONS_ON_FLY)) {
      return Phrase.PENDING_MUTATIONS.of(table.name());
    }
    return inPart && !proof.partitionColumns().isEmpty() ? null : judged(table, proof.placement());
  }

  /** A view is made before its tables are filled, and a mutation of no rows loses none. */
  private @Nullable Reason judged(Table table, Placement placement) {
    return isStored() && placement.verdict() == Placement.Verdict.EMPTY
        ? null
        : problem(table, placement);
  }

  private boolean isStored() {
    return context.statement().kind().runsOnEachNode();
  }

  /** What a verdict says against colocation, or null. */
  public static @Nullable Reason problem(Table table, Placement placement) {
    Phrase problem =
        switch (placement.verdict()) {
          case VERIFIED -> null;
          case MISPLACED -> Phrase.MISPLACED;
          case EMPTY -> Phrase.EMPTY_TABLE;
          case PENDING -> Phrase.CHECK_PENDING;
          case UNKNOWN -> Phrase.NOT_VERIFIED;
        };
    if (problem == null) {
      return null;
    }
    Reason reason = problem.of(table.name());
    reason =
        placement.detail().isEmpty() ? reason : Phrase.WITH_DETAIL.of(reason, placement.detail());
    return problem == Phrase.MISPLACED ? reason : Phrase.COULD_BE_TRUSTED.of(reason);
  }

  public boolean isTrusted(Sharding claim) {
    return claim.declared()
        || context.hint() == Hint.COLOCATE
        || context.options().colocate() == Options.Colocate.TRUST
        || context.options().trusted().contains(claim.table().name());
  }
}
