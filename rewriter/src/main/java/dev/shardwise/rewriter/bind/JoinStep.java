package dev.shardwise.rewriter.bind;

import dev.shardwise.rewriter.syntax.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One join: the rows so far with one more table.
 *
 * @param strictness never {@code DEFAULT}
 * @param conditions the conjuncts of ON
 * @param using the columns that USING matches, as far as they are certain
 */
public record JoinStep(
    Input right,
    Join written,
    Join.Kind kind,
    Join.Strictness strictness,
    List<Scalar> conditions,
    List<Equality> using) {

  /**
   * Two columns that are equal.
   *
   * @param written the condition that says just that, or null
   */
  public record Equality(ColumnId left, ColumnId right, @Nullable Scalar written) {
    public Equality flipped() {
      return new Equality(/* left= */ right, /* right= */ left, written);
    }

    /** Whether ON would match exactly the rows that it lets through in WHERE. */
    public boolean mayMoveToOn() {
      return written != null
          && written.operands().stream()
              .allMatch(side -> side instanceof Scalar.Reference name && isUntied(name))
          && left.type().hashesLike(right.type());
    }

    private static boolean isUntied(Scalar.Reference name) {
      return name.referent() instanceof ColumnId
          && name.meaning() != null
          && !name.meaning().tied();
    }

    /** Those that a condition implies. */
    public static List<Equality> of(Scalar condition) {
      List<Scalar> sides = condition.expanded().operands();
      if (!condition.is("equals") || sides.size() != 2) {
        return List.of();
      }
      List<Scalar> lefts = sides.get(0).members();
      List<Scalar> rights = sides.get(1).members();
      List<Equality> all = new ArrayList<>(1);
      for (int i = 0; i < lefts.size() && lefts.size() == rights.size(); i++) {
        ColumnId one = lefts.get(i).column();
        ColumnId other = rights.get(i).column();
        if (one != null && other != null) {
          boolean alone = lefts.size() == 1 && condition instanceof Scalar.Call;
          all.add(new Equality(one, other, alone ? condition : null));
        }
      }
      return all;
    }
  }

  /** After a USING over two types, the key of either table has their common one. */
  public boolean usingKeepsTypes() {
    return using.size() == written.using().size()
        && using.stream().allMatch(pair -> pair.left().type().equals(pair.right().type()));
  }

  /** Every pair of rows that matches, and no other row. */
  public boolean isPlainInner() {
    return (kind == Join.Kind.INNER || kind == Join.Kind.CROSS)
        && strictness == Join.Strictness.ALL;
  }

  /**
   * Whether what becomes of a left row does not depend on the other left rows. Then the left side
   * can be split among shards, or filtered first.
   */
  public boolean treatsLeftRowsAlone() {
    return kind == Join.Kind.LEFT
        || isPlainInner()
        || (kind == Join.Kind.INNER && strictness == Join.Strictness.ASOF);
  }

  /** Whether rows with default values on the left may come out. */
  public boolean padsLeft() {
    return kind == Join.Kind.RIGHT || kind == Join.Kind.FULL;
  }

  public boolean padsRight() {
    return kind == Join.Kind.LEFT || kind == Join.Kind.FULL;
  }

  /** The same join with its sides swapped, for a RIGHT JOIN. */
  public JoinStep mirrored(Input first) {
    return new JoinStep(first, written, Join.Kind.LEFT, strictness, conditions, using);
  }

  /** Whether ON reads columns, and only those of the tables before. */
  public boolean readsOnlyItsLeft() {
    return readsOnly(referent -> referent instanceof Referent.UsingKey || isOf(referent, false));
  }

  /** Whether ON reads nothing but a side whose rows all come out, and so has no key. */
  public boolean readsOnlyAKeptSide() {
    return (padsRight() && readsOnlyItsLeft())
        || (padsLeft() && readsOnly(referent -> isOf(referent, true)));
  }

  private boolean readsOnly(Predicate<Referent> test) {
    List<Scalar.Reference> names =
        conditions.stream().flatMap(on -> on.references().stream()).toList();
    return !names.isEmpty() && names.stream().map(Scalar.Reference::referent).allMatch(test);
  }

  private boolean isOf(Referent referent, boolean rightSide) {
    ColumnId column = referent.stored();
    return column != null && column.input().equals(right) == rightSide;
  }

  public boolean isGlobal() {
    return written.head().global();
  }

  /** Such as "RIGHT ANTI". */
  public String words() {
    return switch (strictness) {
      case ALL -> kind.name();
      case PASTE -> "PASTE";
      default -> kind == Join.Kind.INNER ? strictness + " INNER" : kind + " " + strictness;
    };
  }
}
