package dev.shardwise.rewriter.unparse;

import dev.shardwise.rewriter.bind.JoinType;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.Colocation;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.syntax.SetOperation;
import dev.shardwise.rewriter.text.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL that the unparser and the edits have in common. */
public final class SqlWords {
  /**
   * Keeps a condition on the initiator. The server moves none that calls {@code rand()}, and {@code
   * ignore} makes it 0. As a constant, that 0 could not pass from WHERE through a window.
   */
  public static final String PIN = " OR materialize(ignore(rand()))";

  /** This is what the server itself makes of EXISTS, but for GLOBAL. */
  public static final String GLOBAL_EXISTS = "(1 GLOBAL IN (SELECT 1 FROM";

  public static final String GLOBAL_EXISTS_END = " LIMIT 1))";

  public static final String IDLE_LIMIT = " LIMIT " + Long.MAX_VALUE;

  private SqlWords() {}

  /** With {@code saysAll}, it means the same whatever {@code join_default_strictness} is. */
  public static String of(JoinType type, boolean saysAll) {
    String words = type.isPlainInner() ? saysAll ? "INNER " : "" : type + " ";
    return (saysAll && type.joinsEveryMatch() ? "ALL " : "") + words + "JOIN";
  }

  public static String of(SetOperation.Step step) {
    return step.kind()
        + (step.quantifier() == SetOperation.Quantifier.DEFAULT ? "" : " " + step.quantifier());
  }

  /** What stands before the SELECT around a table. */
  public static String opening(Rel.Project wrapper) {
    Colocation placed = wrapper.choice().colocation();
    return placed != null
        ? "cluster(" + Quoting.string(placed.left().engine().cluster()) + ", view("
        : wrapper.choice().has(Option.AS_VIEW) ? "view(" : "(";
  }

  public static String closing(Rel.Project wrapper) {
    return wrapper.choice().isColocated() ? "))" : ")";
  }

  /** A shard may have no Distributed table, or one with another definition than the initiator's. */
  public static Sql onEveryShard(Rel.Scan shuffled) {
    Table table = Objects.requireNonNull(((Relation.Sharded) shuffled.relation()).distributed());
    TableName local = Objects.requireNonNull(shuffled.local()).name();
    return Sql.of(
        Stream.of(((Engine.Distributed) table.engine()).cluster(), local.database(), local.table())
            .map(Quoting::string)
            .collect(Collectors.joining(", ", "cluster(", ")")));
  }

  /** Such as {@code globalNotNullIn}. */
  public static String inFunction(Expression.Subquery in) {
    String name =
        (in.isGlobal() ? "Global" : "")
            + (in.ref().isNegated() ? "Not" : "")
            + (in.ref().matchesNull() ? "Null" : "")
            + "In";
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /** The new analyzer may compute each condition alone; the old one ignores an if that it moves. */
  public static Sql guardOpening(List<Sql> guards) {
    return guards.isEmpty()
        ? Sql.of("identity(")
        : Sql.of("(if(")
            .joined(" AND ", Lists.map(guards, guard -> new Sql().bracketed(guard)))
            .add(", ");
  }

  public static Sql guardClosing(Expression.Guarded guarded) {
    return Sql.of(guarded.guards().isEmpty() ? ")" : ", 0)" + PIN + ")");
  }

  /** A star names no column, and so holds whichever columns the plan has left the table. */
  public static Sql constantKey(String left, String right) {
    return Sql.of("materialize(ignore(")
        .name(left)
        .add(".*)) = materialize(ignore(")
        .name(right)
        .add(".*))");
  }
}
