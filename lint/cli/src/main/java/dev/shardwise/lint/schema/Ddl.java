package dev.shardwise.lint.schema;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.rewriter.catalog.Lambda;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.catalog.ViewAccess;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies one file's statements to a schema. Those that no plan rests on are passed over. */
final class Ddl {
  private static final List<String> FOLLOWED =
      List.of("CREATE", "ATTACH", "REPLACE", "ALTER", "RENAME", "EXCHANGE", "DROP", "USE");

  private static final List<String> PASSED_OVER =
      List.of(
          "SELECT WITH FROM ( INSERT UPDATE DELETE TRUNCATE OPTIMIZE DETACH UNDROP GRANT REVOKE SET SYSTEM SHOW EXPLAIN DESCRIBE DESC EXISTS CHECK KILL BACKUP RESTORE MOVE BEGIN START COMMIT ROLLBACK"
              .split(" "));

  private final Schema schema;
  private String database;

  Ddl(Schema schema) {
    this.schema = schema;
    this.database = schema.database;
  }

  /** Throws when the statement is one to follow, and cannot be. */
  void apply(String statement) {
    Lexer first = new Lexer(statement);
    first.next();
    if (PASSED_OVER.stream().anyMatch(first::is)) {
      return;
    }
    if (FOLLOWED.stream().noneMatch(first::is)) {
      throw new InputException("no statement starts with '" + first.value() + "'");
    }
    Tokens tokens = Tokens.of(statement);
    requireOneStatement(tokens);
    Cursor cursor = new Cursor(tokens, new Span(1, tokens.size()));
    switch (first.value().toUpperCase(Locale.ROOT)) {
      case "USE" -> {
        cursor.accept("DATABASE");
        database = cursor.name();
      }
      case "ALTER" -> alter(cursor);
      case "RENAME" -> rename(cursor);
      case "EXCHANGE" -> exchange(cursor);
      case "DROP" -> drop(cursor);
      default -> create(cursor);
    }
  }

  /** Otherwise the second would pass for a clause of the first, and go unnoticed. */
  private static void requireOneStatement(Tokens tokens) {
    for (int at = 1; at < tokens.size(); at++) {
      boolean verb = tokens.is(at, "CREATE") || tokens.is(at, "ALTER") || tokens.is(at, "DROP");
      int noun = tokens.is(at + 1, "ROW") ? at + 2 : at + 1;
      if (verb
          && Stream.of("TABLE", "VIEW", "FUNCTION", "POLICY")
              .anyMatch(word -> tokens.is(noun, word))) {
        throw new InputException("a semicolon is missing before the next " + tokens.value(at));
      }
    }
  }

  private void create(Cursor cursor) {
    cursor.accept("OR", "REPLACE");
    boolean otherRights =
        (cursor.sees("DEFINER") || cursor.sees("SQL", "SECURITY"))
            && SqlSecurity.givesOtherRights(cursor.takeUntil("VIEW", "MATERIALIZED"));
    if (cursor.accept("TABLE")) {
      create(cursor, Creation::table);
    } else if (cursor.accept("VIEW") || cursor.accept("LIVE", "VIEW")) {
      create(cursor, creation -> creation.view(otherRights));
    } else if (cursor.accept("MATERIALIZED", "VIEW") || cursor.accept("WINDOW", "VIEW")) {
      create(cursor, Creation::materializedView);
    } else if (cursor.accept("DICTIONARY")) {
      create(cursor, Creation::dictionary);
    } else if (cursor.accept("FUNCTION")) {
      createFunction(cursor);
    } else if (acceptPolicy(cursor)) {
      schema.rowPolicies.create(cursor, database);
    } else if (cursor.accept("DATABASE")) {
      cursor.accept("IF", "NOT", "EXISTS");
      String name = cursor.name();
      cursor.takeUntil("Replicated");
      if (!cursor.atEnd()) {
        schema.replicatedDatabases.add(name);
      }
    }
  }

  private void create(Cursor cursor, Function<Creation, Schema.Entry> reader) {
    boolean onlyIfNew = cursor.accept("IF", "NOT", "EXISTS");
    TableName name = cursor.tableName(database);
    Creation creation = new Creation(schema, database, name, cursor);
    // With nothing after the name, it is an ATTACH of a table that is known already.
    if (!cursor.atEnd() && !(onlyIfNew && schema.tables.containsKey(name))) {
      schema.tables.put(name, reader.apply(creation));
    }
  }

  private void createFunction(Cursor cursor) {
    boolean onlyIfNew = cursor.accept("IF", "NOT", "EXISTS");
    String name = cursor.name();
    cursor.acceptOnCluster();
    // Without AS it is in another language, and holds no SQL.
    if (cursor.accept("AS") && !(onlyIfNew && schema.functions.containsKey(name))) {
      schema.functions.put(name, Lambda.withArrow(cursor.text()));
    }
  }

  private static boolean acceptPolicy(Cursor cursor) {
    return cursor.accept("ROW", "POLICY") || cursor.accept("POLICY");
  }

  private void alter(Cursor cursor) {
    if (acceptPolicy(cursor)) {
      schema.rowPolicies.alter(cursor, database);
    } else if (cursor.accept("TABLE")) {
      alterTable(cursor);
    }
  }

  private void alterTable(Cursor cursor) {
    TableName name = cursor.tableName(database);
    cursor.acceptOnCluster();
    Schema.Entry entry = existing(name);
    Columns columns = new Columns(name, entry.columns(), entry.aliases());
    for (Cursor listed : cursor.split()) {
      for (Cursor command : listed.sees("(") ? listed.takeBrackets().split() : List.of(listed)) {
        if (command.sees("MODIFY", "SQL", "SECURITY") || command.sees("MODIFY", "DEFINER")) {
          entry = entry.withAccess(accessAfter(command, entry));
        } else if (!entry.columns().isEmpty()) {
          columns.alter(command);
        }
      }
    }
    schema.tables.put(name, entry.withColumns(columns.list(), columns.aliases()));
  }

  private static ViewAccess accessAfter(Cursor modifySecurity, Schema.Entry view) {
    if (SqlSecurity.givesOtherRights(modifySecurity)) {
      return ViewAccess.OTHER_RIGHTS;
    }
    if (view.access() != ViewAccess.OTHER_RIGHTS) {
      return view.access();
    }
    // A snapshot does not look for grants and policies on a view with other rights.
    return view.origin() instanceof Schema.Observed ? ViewAccess.UNKNOWN : ViewAccess.SAME;
  }

  private void rename(Cursor cursor) {
    if (cursor.accept("DATABASE")) {
      String old = cursor.name();
      cursor.expect("TO");
      String name = cursor.name();
      tablesOf(old).forEach(table -> move(table, new TableName(name, table.table())));
      return;
    }
    Stream.of("TABLE", "DICTIONARY").forEach(cursor::accept);
    for (Cursor pair : cursor.split()) {
      boolean optional = pair.accept("IF", "EXISTS");
      TableName old = pair.tableName(database);
      pair.expect("TO");
      if (!optional || schema.tables.containsKey(old)) {
        move(old, pair.tableName(database));
      }
    }
  }

  private void exchange(Cursor cursor) {
    Stream.of("TABLES", "DICTIONARIES").forEach(cursor::accept);
    for (Cursor pair : cursor.split()) {
      TableName one = pair.tableName(database);
      pair.expect("AND");
      TableName other = pair.tableName(database);
      Schema.Entry first = existing(one);
      schema.tables.put(one, existing(other));
      schema.tables.put(other, first);
      schema.rowPolicies.renamed(one, other);
      schema.rowPolicies.renamed(other, one);
    }
  }

  private void drop(Cursor cursor) {
    if (cursor.accept("FUNCTION")) {
      cursor.accept("IF", "EXISTS");
      schema.functions.remove(cursor.name());
    } else if (acceptPolicy(cursor)) {
      schema.rowPolicies.drop(cursor, database);
    } else {
      dropTables(cursor);
    }
  }

  private void dropTables(Cursor cursor) {
    boolean wholeDatabase = cursor.accept("DATABASE");
    if (!wholeDatabase && Stream.of("TABLE", "VIEW", "DICTIONARY").noneMatch(cursor::accept)) {
      return;
    }
    cursor.accept("IF", "EXISTS");
    cursor.accept("IF", "EMPTY");
    if (wholeDatabase) {
      tablesOf(cursor.name()).forEach(schema.tables::remove);
    } else {
      cursor
          .takeUntil("SETTINGS")
          .split()
          .forEach(t -> schema.tables.remove(t.tableName(database)));
    }
  }

  private void move(TableName old, TableName name) {
    Schema.Entry entry = existing(old);
    schema.tables.remove(old);
    schema.tables.put(name, entry);
    schema.rowPolicies.renamed(old, name);
  }

  private List<TableName> tablesOf(String name) {
    return schema.tables.keys(History.NOW).filter(t -> t.database().equals(name)).toList();
  }

  private Schema.Entry existing(TableName name) {
    Schema.Entry entry = schema.tables.get(name);
    if (entry == null) {
      throw new InputException(name + " is not in the schema");
    }
    return entry;
  }
}
