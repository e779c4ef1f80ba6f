package dev.shardwise.driver.schema;

import dev.shardwise.driver.lookup.Lookups;
import dev.shardwise.driver.lookup.Row;
import dev.shardwise.rewriter.catalog.Lambda;
import dev.shardwise.rewriter.text.Lexer;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The functions made with {@code CREATE FUNCTION}. One look-up reads them all.
 *
 * @param lambdas by name
 * @param builtIn the server's own, whose names cannot be taken
 * @param mark null where there can be none, or the user may not read them
 */
public record SqlFunctions(Map<String, String> lambdas, Set<String> builtIn, @Nullable Long mark) {
  static final String FROM = "system.functions WHERE create_query != ''";

  static SqlFunctions read(Lookups lookups, ServerInfo server) throws SQLException {
    List<Row> rows =
        !server.version().atLeast(21, 10)
            ? List.of()
            : ServerInfo.ifGranted(
                lookups,
                "system.functions" + server.settings().forLoad(),
                "name",
                "create_query",
                Marks.OF_FUNCTION);
    List<Row> made = rows.stream().filter(row -> !row.text(1).isEmpty()).toList();
    Map<String, String> lambdas = new TreeMap<>();
    made.forEach(
        row -> lambdaOf(row.text(1)).ifPresent(lambda -> lambdas.put(row.text(0), lambda)));
    Set<String> builtIn =
        rows.stream()
            .filter(row -> row.text(1).isEmpty())
            .map(row -> row.text(0))
            .collect(Collectors.toUnmodifiableSet());
    return new SqlFunctions(
        Collections.unmodifiableMap(lambdas), builtIn, rows.isEmpty() ? null : Marks.sum(made, 2));
  }

  /** Empty for a function in another language than SQL. */
  static Optional<String> lambdaOf(String create) {
    Lexer scanner = new Lexer(create);
    // CREATE FUNCTION name AS
    for (int read = 0; read < 4; read++) {
      scanner.next();
    }
    return scanner.is("AS")
        ? Optional.of(Lambda.withArrow(create.substring(scanner.end())))
        : Optional.empty();
  }
}
