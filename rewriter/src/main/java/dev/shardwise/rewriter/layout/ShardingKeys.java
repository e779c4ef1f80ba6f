package dev.shardwise.rewriter.layout;

import dev.shardwise.rewriter.bind.Columns;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Functions;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Partitioning;
import dev.shardwise.rewriter.rel.Sharding;
import dev.shardwise.rewriter.rel.TableRef;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the key by which a Distributed table claims to place its rows. */
public final class ShardingKeys {
  private final Context context;
  private final Map<Table, Result<Sharding, Reason>> known = new HashMap<>();

  ShardingKeys(Context context) {
    this.context = context;
  }

  /** The key that the table states, or why it has none. */
  public Result<Sharding, Reason> of(Table distributed) {
    return known.computeIfAbsent(distributed, this::read);
  }

  /** Where it claims that the rows of that read lie. */
  public Partitioning of(Table distributed, TableRef read) {
    return of(distributed).fold(sharding -> withAliasColumns(sharding, read), Partitioning::any);
  }

  /** That of a sharded table, or null if it has none. */
  public @Nullable Sharding shardingOf(Relation.Sharded sharded) {
    Table table = sharded.distributed();
    return table == null ? null : of(table).value().orElse(null);
  }

  /** Whether the key lets a row go to any shard, as {@code rand()} does. */
  public static boolean isRandom(Engine.Distributed engine) {
    Tokens key = Tokens.of(Objects.requireNonNullElse(engine.shardingKey(), ""));
    return IntStream.range(0, key.size())
        .anyMatch(at -> key.is(at + 1, "(") && Functions.isRandom(key.value(at)));
  }

  /** {@code customer UInt32 ALIAS id} places the rows as {@code id} does. */
  private Partitioning withAliasColumns(Sharding sharding, TableRef read) {
    Table table = sharding.table();
    Columns declared = read.declared();
    Partitioning stated = Partitioning.by(sharding, Lists.map(sharding.columns(), read::column));
    Partitioning all = stated;
    for (Column column : table.columns()) {
      Tokens value =
          column.kind() != Column.Kind.ALIAS
              ? null
              : context
                  .catalog()
                  .aliasExpression(table, column.name())
                  .map(Tokens::of)
                  .orElse(null);
      String original =
          value != null && value.size() == 1 && value.kind(0).isName() ? value.value(0) : "";
      if (sharding.columns().contains(original)
          && table.column(original).map(Column::type).equals(Optional.of(column.type()))) {
        all =
            all.and(
                stated.map(
                    key -> key.name().equals(original) ? read.column(column.name()) : key,
                    stated::lost));
      }
    }
    return all.map(
        key -> declared != null && declared.get(key.name()) != null ? key : null,
        () -> Phrase.KEY_IS_NO_COLUMN.of(read.relation().label()));
  }

  private Result<Sharding, Reason> read(Table table) {
    List<Map<TableName, String>> placedAlike = context.options().placedAlike();
    for (int group = 0; group < placedAlike.size(); group++) {
      String column = placedAlike.get(group).get(table.name());
      if (column != null) {
        return Result.yes(new Sharding(table, "loader " + group, List.of(column), true));
      }
    }
    String key = ((Engine.Distributed) table.engine()).shardingKey();
    if (key == null) {
      return Result.no(Phrase.NO_SHARDING_KEY.of(table.name()));
    }
    try {
      return read(table, Tokens.of(key));
    } catch (Unreadable e) {
      return Result.no(Phrase.UNREADABLE_KEY.of(table.name()));
    }
  }

  private static Result<Sharding, Reason> read(Table table, Tokens tokens) {
    if (tokens.size() == 1 && tokens.kind(0).isName()) {
      return Result.yes(new Sharding(table, "#0 ", List.of(tokens.value(0)), false));
    }
    Expr key = Statement.parseExpression(tokens);
    List<Expr.Name> names = new ArrayList<>();
    key.walk(
        expr -> {
          if (expr instanceof Expr.Name name) {
            names.add(name);
          }
        });
    if (names.isEmpty()
        || key.has(
            expr -> expr instanceof Expr.Call call && !Functions.isDeterministic(call.name()))) {
      return Result.no(Phrase.KEY_NOT_OF_COLUMNS.of(table.name(), tokens.sql()));
    }
    List<String> columns = new ArrayList<>();
    StringBuilder function = new StringBuilder();
    int at = key.span().from();
    for (Expr.Name name : names) {
      String column = String.join(".", name.parts());
      if (!columns.contains(column)) {
        columns.add(column);
      }
      append(tokens, at, name.span().from(), function);
      function.append('#').append(columns.indexOf(column)).append(' ');
      at = name.span().to();
    }
    append(tokens, at, key.span().to(), function);
    return Result.yes(new Sharding(table, function.toString(), columns, false));
  }

  private static void append(Tokens tokens, int from, int to, StringBuilder function) {
    for (int at = from; at < to; at++) {
      function.append(tokens.sql(), tokens.start(at), tokens.end(at)).append(' ');
    }
  }
}
