package dev.shardwise.it.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** ClickHouse's own reading of a statement, from {@code EXPLAIN AST}. Nothing is executed. */
final class ServerParser {
  private static final Pattern NOTES =
      Pattern.compile("( \\(alias .*\\))?( \\(children \\d+\\))?$");
  private static final Pattern IN =
      Pattern.compile("Function (?i:(global)?(not)?(null)?in(IgnoreSet)?)");
  private static final Pattern PARAMETER = Pattern.compile("\\{(\\w+): ?([^}]+)}");
  // These would apply to the EXPLAIN itself.
  private static final Pattern FORMAT = Pattern.compile("(?i)\\bFORMAT\\s+(?!AS\\b|FROM\\b)\\w+");

  private record Ast(String label, List<Ast> children) {
    Stream<Ast> all() {
      return Stream.concat(Stream.of(this), children.stream().flatMap(Ast::all));
    }
  }

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI uri;

  ServerParser(URI server) {
    // With enable_global_with_statement, the tree has a copy of a WITH in each branch of a UNION.
    uri =
        server.resolve(
            "/?readonly=2&log_queries=0&default_format=TSVRaw&enable_global_with_statement=0");
  }

  /** Empty when the server will not explain the statement. */
  Optional<Contents> read(String sql) throws IOException, InterruptedException {
    String explain = "EXPLAIN AST " + FORMAT.matcher(sql).replaceAll("FORMAT TSVRaw");
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(URI.create(uri + parameters(sql)))
                .POST(HttpRequest.BodyPublishers.ofString(explain))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    return response.statusCode() == 200
        ? Optional.of(contents(tree(response.body())))
        : Optional.empty();
  }

  /** A value for each query parameter. A name stands for its own placeholder, as in Outline. */
  private static String parameters(String sql) {
    return PARAMETER
        .matcher(sql)
        .results()
        .map(
            found -> {
              String type = found.group(2);
              String value =
                  type.equals("Identifier") ? found.group() : type.startsWith("Array") ? "[]" : "1";
              return "&param_" + found.group(1) + "=" + URLEncoder.encode(value, UTF_8);
            })
        .distinct()
        .collect(joining());
  }

  private static Ast tree(String explained) {
    Deque<Ast> open = new ArrayDeque<>(List.of(new Ast("", new ArrayList<>())));
    for (String line : explained.lines().toList()) {
      String label = line.stripLeading();
      while (open.size() > line.length() - label.length() + 1) {
        open.pop();
      }
      Ast node = new Ast(NOTES.matcher(label).replaceFirst(""), new ArrayList<>());
      open.element().children().add(node);
      open.push(node);
    }
    return open.getLast();
  }

  private static Contents contents(Ast root) {
    return new Contents(
        sources(root, "TableIdentifier "),
        sources(root, "Function "),
        (int) root.all().filter(node -> node.label().equals("TableJoin")).count(),
        (int) root.all().filter(ServerParser::isSubqueryIn).count());
  }

  private static List<String> sources(Ast root, String kind) {
    return root.all()
        .filter(node -> node.label().equals("TableExpression"))
        .map(node -> node.children().get(0).label())
        .filter(label -> label.startsWith(kind))
        .map(label -> label.substring(kind.length()))
        .toList();
  }

  private static boolean isSubqueryIn(Ast node) {
    if (!IN.matcher(node.label()).matches()) {
      return false;
    }
    List<Ast> arguments = node.children().get(0).children();
    return arguments.size() == 2 && arguments.get(1).label().equals("Subquery");
  }
}
