package dev.shardwise.rewriter.distribute;

import dev.shardwise.rewriter.layout.Buckets;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinKeys;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys of a join or IN by which its rows can be shuffled. */
public final class ShuffleKeys {
  private static final int DEEPEST = 4;

  private ShuffleKeys() {}

  /** Those of the join of the table at that position. */
  public static List<JoinKeys.Match> ofJoin(Block block, int position) {
    return block.joinKeys().matches(position - 1).stream()
        .filter(
            match ->
                meet(
                    values(block, match.left(), DEEPEST),
                    values(block, match.right(), DEEPEST),
                    false))
        .toList();
  }

  /** Each member of the left side, with the column that it is sought in. */
  public static List<JoinKeys.Match> ofIn(Block block, Expression.Subquery in) {
    List<JoinKeys.Match> all = new ArrayList<>();
    if (in.source() instanceof Rel.Derived rows
        && in.ref().comparesRowByRow()
        && rows.outputs().size() == in.left().size()) {
      for (int at = 0; at < in.left().size(); at++) {
        JoinKeys.Match match = new JoinKeys.Match(in.left().get(at).bare(), rows.outputs().get(at));
        if (block.joinKeys().tableOf(match.left()) >= 0
            && meet(
                values(block, match.left(), DEEPEST), values(rows, match.right(), DEEPEST), true)) {
          all.add(match);
        }
      }
    }
    return all;
  }

  /** Whether a join could be made on all the keys of that IN. */
  public static boolean areJoinKeys(Block block, Expression.Subquery in) {
    List<JoinKeys.Match> keys = ofIn(block, in);
    return keys.size() == in.left().size()
        && keys.stream()
            .allMatch(
                key ->
                    Buckets.haveCommonType(
                        Lists.concat(
                            values(block, key.left(), DEEPEST),
                            values((Rel.Derived) in.source(), key.right(), DEEPEST))));
  }

  /** What each of these left keys is matched with. Empty unless all are. */
  public static Optional<List<Expression>> rightOf(
      List<Expression> lefts, List<JoinKeys.Match> matches) {
    List<Expression> rights =
        lefts.stream()
            .flatMap(
                left -> matches.stream().filter(match -> Lists.same(match.left(), left)).limit(1))
            .map(JoinKeys.Match::right)
            .toList();
    return rights.size() == lefts.size() ? Optional.of(rights) : Optional.empty();
  }

  /** What one SELECT of a subquery computes for that column of it; a constant for any other key. */
  static Expression inside(Rel.Derived rows, Block branch, Expression key) {
    int position = key instanceof ColumnId column ? rows.positionOf(column) : -1;
    return position < 0 || position >= branch.items().size()
        ? Expression.Constant.ZERO
        : branch.items().get(position).value().bare();
  }

  /** The key itself, or what subqueries compute for it if only that tells its type. */
  public static List<Expression> values(Block block, Expression key) {
    return values(block, key, DEEPEST);
  }

  private static List<Expression> values(Block block, Expression key, int depth) {
    int position =
        key instanceof ColumnId column && !column.type().isKnown()
            ? block.joinKeys().position(column)
            : -1;
    return depth > 0 && position >= 0 && block.source(position) instanceof Rel.Derived rows
        ? values(rows, key, depth - 1)
        : List.of(key);
  }

  private static List<Expression> values(Rel.Derived rows, Expression key, int depth) {
    return rows.subplan().blocks().stream()
        .flatMap(branch -> values(branch, inside(rows, branch, key), depth).stream())
        .toList();
  }

  private static boolean meet(List<Expression> lefts, List<Expression> rights, boolean inSet) {
    return Stream.concat(lefts.stream(), rights.stream())
        .allMatch(value -> Buckets.meet(lefts.get(0), value, inSet));
  }
}
