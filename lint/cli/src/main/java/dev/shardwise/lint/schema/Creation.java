package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the part of a CREATE statement that follows the name. */
final class Creation {
  private final Schema schema;
  private final String database;
  private final TableName name;
  private final Cursor cursor;
  private final Columns columns;
  private final boolean onCluster;
  private boolean replicatedByShard;

  Creation(Schema schema, String database, TableName name, Cursor cursor) {
    this.schema = schema;
    this.database = database;
    this.name = name;
    this.cursor = cursor;
    this.columns = new Columns(name, List.of(), Map.of());
    if (cursor.accept("UUID")) {
      cursor.name();
    }
    this.onCluster = cursor.acceptOnCluster();
  }

  Schema.Entry table() {
    declareColumns();
    Schema.Entry model = null;
    cursor.accept("CLONE");
    if (!cursor.sees("AS", "SELECT")
        && !cursor.sees("AS", "WITH")
        && !cursor.sees("AS", "(")
        && cursor.accept("AS")) {
      TableName source = cursor.tableName(database);
      if (cursor.sees("(")) {
        return entry(new Engine.Opaque(source.table()));
      }
      model = schema.tables.get(source);
      if (model == null && !cursor.sees("ENGINE")) {
        throw new InputException(source + " is not in the schema");
      }
    }
    Engine engine = model != null && !cursor.sees("ENGINE") ? engineOf(model) : engine();
    if (model == null && cursor.accept("AS") && !cursor.sees("(")) {
      model = schema.tables.get(cursor.tableName(database));
    }
    return model == null
        ? entry(engine)
        : entry(engine).withColumns(model.columns(), model.aliases());
  }

  /** {@code otherRights} is what the words before VIEW have said. */
  Schema.Entry view(boolean otherRights) {
    declareColumns();
    boolean other = SqlSecurity.givesOtherRights(cursor.takeUntil("AS")) || otherRights;
    cursor.expect("AS");
    return entry(new Engine.View(qualified(cursor.query())))
        .withAccess(other ? ViewAccess.OTHER_RIGHTS : ViewAccess.SAME);
  }

  Schema.Entry materializedView() {
    cursor.takeUntil("TO", "(", "ENGINE", "AS");
    TableName target = cursor.accept("TO") ? cursor.tableName(database) : null;
    declareColumns();
    Engine engine =
        target == null
            ? Engine.ofMaterializedView(engine())
            : new Engine.Proxy("MaterializedView", target);
    cursor.takeUntil("SELECT", "WITH", "(");
    Tokens query = Tokens.of(cursor.text());
    query.tableNames().stream()
        .findFirst()
        .ifPresent(
            source -> schema.viewSources.put(name, new Cursor(query, source).tableName(database)));
    return entry(engine);
  }

  Schema.Entry dictionary() {
    if (cursor.sees("(")) {
      cursor
          .takeBrackets()
          .split()
          .forEach(
              a ->
                  columns.declare(
                      a.takeUntil("EXPRESSION", "HIERARCHICAL", "INJECTIVE", "IS_OBJECT_ID")));
    }
    return entry(Engine.dictionary(cursor.text(), name.database()));
  }

  private void declareColumns() {
    if (cursor.sees("(")) {
      columns.declare(cursor.takeBrackets());
    }
  }

  private Engine engineOf(Schema.Entry model) {
    replicatedByShard =
        model.origin() instanceof Schema.Created created && created.replicatedByShard();
    return model.engine();
  }

  private Engine engine() {
    boolean named = cursor.accept("ENGINE");
    cursor.accept("=");
    String clause =
        (named ? "" : "MergeTree ") + cursor.takeUntil("AS", "POPULATE", "EMPTY").text();
    cursor.takeUntil("AS");
    Engine engine =
        Engine.parse(clause + " " + columns.primaryKey(), database, schema::expandMacros);
    replicatedByShard =
        engine instanceof Engine.Plain plain
            && plain.replicated()
            && hasShardInPath(Tokens.of(clause));
    return engine;
  }

  /** Without a Keeper path the server takes its default, which has <code>{shard}</code> in it. */
  private static boolean hasShardInPath(Tokens clause) {
    boolean hasPath = clause.is(1, "(") && clause.kind(2) == TokenKind.STRING;
    return !hasPath || clause.value(2).contains("{shard}");
  }

  private Schema.Entry entry(Engine engine) {
    return new Schema.Entry(
        engine,
        columns.list(),
        columns.aliases(),
        ViewAccess.UNKNOWN,
        new Schema.Created(onCluster, replicatedByShard));
  }

  /** The server stores a view's tables with the database that was current when it was created. */
  private String qualified(String select) {
    Tokens tokens = Tokens.of(select);
    Set<String> ctes = new HashSet<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (tokens.is(at + 1, "AS") && tokens.is(at + 2, "(")) {
        ctes.add(tokens.value(at));
      }
    }
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (Span mention : tokens.tableNames()) {
      int at = mention.from();
      Schema.Entry table = schema.tables.get(new TableName(database, tokens.value(at)));
      // Only a view takes arguments; any other name before a bracket is a table function's.
      if (mention.length() == 1
          && table != null
          && !ctes.contains(tokens.value(at))
          && (!tokens.is(at + 1, "(") || table.engine() instanceof Engine.View)) {
        text.append(select, done, tokens.start(at)).append(Quoting.name(database)).append('.');
        done = tokens.start(at);
      }
    }
    return text.append(select, done, select.length()).toString();
  }
}
