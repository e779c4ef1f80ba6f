package dev.shardwise.lint.schema;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's columns, as CREATE declares them and ALTER changes them. */
final class Columns {
  private static final String[] AFTER_TYPE = {
    "DEFAULT",
    "MATERIALIZED",
    "ALIAS",
    "EPHEMERAL",
    "NULL",
    "NOT",
    "CODEC",
    "COMMENT",
    "TTL",
    "PRIMARY",
    "SETTINGS",
    "STATISTICS",
    "AFTER",
    "FIRST",
    "REMOVE",
    "MODIFY",
    "RESET"
  };

  private static final String[] AFTER_EXPRESSION = {
    "COMMENT", "CODEC", "TTL", "PRIMARY", "SETTINGS", "STATISTICS", "AFTER", "FIRST"
  };

  private final TableName table;
  private final List<Column> columns;
  private final Map<String, String> aliases;
  private String primaryKey = "";

  Columns(TableName table, List<Column> columns, Map<String, String> aliases) {
    this.table = table;
    this.aliases = new HashMap<>(aliases);
    this.columns = new ArrayList<>(columns);
  }

  List<Column> list() {
    return List.copyOf(columns);
  }

  /** The expression of each ALIAS column. */
  Map<String, String> aliases() {
    return columns.stream()
        .filter(column -> column.kind() == Column.Kind.ALIAS && aliases.containsKey(column.name()))
        .map(Column::name)
        .distinct()
        .collect(Collectors.toUnmodifiableMap(name -> name, aliases::get));
  }

  /** A PRIMARY KEY clause that stood among the columns, or the empty string. */
  String primaryKey() {
    return primaryKey;
  }

  void declare(Cursor list) {
    for (Cursor element : list.split()) {
      if (element.sees("PRIMARY", "KEY")) {
        primaryKey = element.text();
      } else if (!element.atEnd()
          && Stream.of("INDEX", "PROJECTION", "CONSTRAINT", "FOREIGN").noneMatch(element::sees)) {
        columns.addAll(flattened(definition(element, null)));
      }
    }
  }

  /** Follows one command of an ALTER, if it is about a column. */
  void alter(Cursor command) {
    if (command.accept("ADD", "COLUMN")) {
      command.accept("IF", "NOT", "EXISTS");
      Map<String, String> before = aliases();
      List<Column> added = flattened(definition(command, null));
      if (indexOf(added.get(0).name()) < 0) {
        columns.addAll(position(command, columns.size()), added);
      } else {
        aliases.putAll(before);
      }
    } else if (command.accept("DROP", "COLUMN")) {
      command.accept("IF", "EXISTS");
      String name = command.dottedName();
      columns.removeIf(column -> (column.name() + ".").startsWith(name + "."));
    } else if (command.accept("RENAME", "COLUMN")) {
      command.accept("IF", "EXISTS");
      String old = command.dottedName();
      command.expect("TO");
      String name = command.dottedName();
      rename(old, name);
    } else if (command.accept("MODIFY", "COLUMN") || command.accept("ALTER", "COLUMN")) {
      command.accept("IF", "EXISTS");
      int index = indexOf(command.dottedName());
      if (index >= 0) {
        command.accept("TYPE");
        Column changed = definition(command, columns.remove(index));
        columns.add(position(command, index), changed);
      }
    }
  }

  /** The server renames the column in the expressions of the others too. */
  private void rename(String old, String name) {
    columns.replaceAll(c -> c.name().equals(old) ? new Column(name, c.type(), c.kind()) : c);
    Optional.ofNullable(aliases.remove(old)).ifPresent(own -> aliases.put(name, own));
    aliases.replaceAll((column, expression) -> renamed(expression, old, name));
  }

  private static String renamed(String expression, String old, String name) {
    Tokens tokens = Tokens.of(expression);
    StringBuilder text = new StringBuilder(expression);
    for (int at = tokens.size() - 1; at >= 0; at--) {
      if (tokens.kind(at).isName()
          && tokens.value(at).equals(old)
          && !tokens.is(at - 1, ".")
          && !tokens.is(at + 1, "(")) {
        text.replace(tokens.start(at), tokens.end(at), Quoting.name(name));
      }
    }
    return text.toString();
  }

  /** Reads a whole definition, or what follows the name of a column that exists. */
  private Column definition(Cursor cursor, @Nullable Column old) {
    String name = old == null ? cursor.dottedName() : old.name();
    String type = Types.canonical(cursor.takeUntil(AFTER_TYPE).text());
    if (type.isEmpty()) {
      // The server infers it. It must not pass for the type of any other column.
      type = old == null ? "TypeOf(" + table + "." + name + ")" : old.type();
    }
    if (!cursor.accept("NOT", "NULL") && cursor.accept("NULL")) {
      type = "Nullable(" + type + ")";
    }
    Column.Kind kind = old == null ? Column.Kind.ORDINARY : old.kind();
    if (cursor.sees("DEFAULT")
        || cursor.sees("REMOVE", "MATERIALIZED")
        || cursor.sees("REMOVE", "ALIAS")) {
      kind = Column.Kind.ORDINARY;
    }
    for (Column.Kind named : Column.Kind.values()) {
      kind = cursor.sees(named.name()) ? named : kind;
    }
    if (cursor.accept("ALIAS")) {
      aliases.put(name, cursor.takeExpression(AFTER_EXPRESSION).text());
    }
    return new Column(name, type, kind);
  }

  /** The server keeps a Nested column as one array for each of its parts. */
  private List<Column> flattened(Column column) {
    Tokens tokens = Tokens.of(column.type());
    Cursor type = new Cursor(tokens, new Span(0, tokens.size()));
    if (!type.accept("Nested") || !type.sees("(")) {
      return List.of(column);
    }
    return type.takeBrackets().split().stream()
        .map(part -> definition(part, null))
        .map(part -> Column.of(column.name() + "." + part.name(), "Array(" + part.type() + ")"))
        .toList();
  }

  private int position(Cursor command, int otherwise) {
    command.takeUntil("FIRST", "AFTER");
    if (command.accept("FIRST")) {
      return 0;
    }
    int after = command.accept("AFTER") ? indexOf(command.dottedName()) : -1;
    return after < 0 ? otherwise : after + 1;
  }

  private int indexOf(String name) {
    return columns.stream().map(Column::name).toList().indexOf(name);
  }
}
