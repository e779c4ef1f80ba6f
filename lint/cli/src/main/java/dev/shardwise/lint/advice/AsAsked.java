package dev.shardwise.lint.advice;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.ShardFormula;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A statement without what has been done to it for today's keys, by hand or by the driver: local
 * tables, gathers, buckets, and settings that fix a plan. It is priced, and never run.
 *
 * @param byLocalName the Distributed tables that it read through their local tables
 */
record AsAsked(String sql, Set<TableName> byLocalName) {
  static final String PREFER_GLOBAL = "prefer_global_in_and_join";

  private static final Pattern BUCKET =
      Pattern.compile(
          Pattern.quote(ShardFormula.IS_THE_READERS)
              + "|(?<limit> LIMIT (?:%1$d|\\(SELECT if\\(shardNum\\(\\) <= \\d+, %1$d, 0\\)\\)))"
                  .formatted(Long.MAX_VALUE));

  private static final String NAME = "(?:`[^`]*+`|\\w++)";
  private static final Pattern GATHERED =
      Pattern.compile(
          "(?:\\bview)?\\(SELECT \\* FROM (%1$s(?:\\.%1$s)?)(?:(?: AS)? (?!FINAL\\b)%1$s)?\\)(?= AS )"
              .formatted(NAME));

  /** It keeps the server from pushing an IN down. */
  private static final String PIN = " OR materialize(ignore(rand()))";

  static AsAsked of(String sent, String database, Catalog catalog) {
    String unwrapped = GATHERED.matcher(sent.replace(PIN, "")).replaceAll("$1");
    Tokens tokens =
        Tokens.of(
            BUCKET
                .matcher(unwrapped)
                .replaceAll(match -> match.group(1) == null ? " IS NOT NULL" : ""));
    Map<Integer, String> replacements = new HashMap<>();
    Set<TableName> byLocalName = new LinkedHashSet<>();
    Map<String, String> qualifiers = new HashMap<>();
    List<Span> mentions = tokens.tableNames();
    boolean readsShards =
        mentions.stream()
            .anyMatch(
                name ->
                    isCall(tokens, name.from(), "cluster")
                        || catalog
                            .table(nameAt(tokens, name, database))
                            .filter(t -> t.engine() instanceof Engine.Distributed)
                            .isPresent());
    for (Span mention : readsShards ? mentions : List.<Span>of()) {
      int at = mention.from();
      if (isCall(tokens, at, "view")) {
        replacements.put(at, "");
      } else if (isCall(tokens, at, "cluster")) {
        unwrapCluster(tokens, at, catalog, replacements);
      } else {
        TableName local = nameAt(tokens, mention, database);
        wholeTable(local, catalog)
            .ifPresent(
                whole -> {
                  replace(mention, whole.sql(), replacements);
                  qualifiers.put(local.table(), Quoting.name(whole.table()));
                  byLocalName.add(whole);
                });
      }
    }
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (int at = 0; at < tokens.size(); at++) {
      boolean fixesPlan =
          tokens.is(at - 1, "=")
              && (tokens.is(at - 2, PREFER_GLOBAL)
                  || tokens.is(at - 2, "distributed_group_by_no_merge"));
      String other =
          replacements.getOrDefault(
              at,
              fixesPlan ? "0" : tokens.is(at + 1, ".") ? qualifiers.get(tokens.value(at)) : null);
      if (other != null) {
        sql.append(tokens.sql(), done, tokens.start(at)).append(other);
        done = tokens.end(at);
      }
    }
    return new AsAsked(
        sql.append(tokens.sql(), done, tokens.sql().length()).toString(), byLocalName);
  }

  static Session withoutPreferGlobal(Session session) {
    Map<String, String> settings = new HashMap<>(session.settings());
    settings.keySet().removeAll(Set.of(PREFER_GLOBAL, "distributed_group_by_no_merge"));
    return new Session(session.database(), settings, session.temporaryTables());
  }

  /** {@code cluster(c, view(q))} is {@code (q)}, and {@code cluster(c, db, t)} the table over t. */
  private static void unwrapCluster(
      Tokens tokens, int at, Catalog catalog, Map<Integer, String> replacements) {
    List<Span> arguments = tokens.arguments(at + 1);
    int close = tokens.closer(at + 1);
    if (arguments.size() == 2 && isCall(tokens, arguments.get(1).from(), "view")) {
      replace(new Span(at, arguments.get(1).from() + 1), "", replacements);
      replacements.put(close, "");
    } else if (arguments.size() == 3) {
      wholeTable(
              new TableName(
                  tokens.value(arguments.get(1).from()), tokens.value(arguments.get(2).from())),
              catalog)
          .ifPresent(whole -> replace(new Span(at, close + 1), whole.sql(), replacements));
    }
  }

  private static Optional<TableName> wholeTable(TableName local, Catalog catalog) {
    return catalog.distributedOver(local).stream().findFirst().map(Table::name);
  }

  private static void replace(Span span, String text, Map<Integer, String> replacements) {
    IntStream.range(span.from(), span.to())
        .forEach(at -> replacements.put(at, at == span.from() ? text : ""));
  }

  private static boolean isCall(Tokens tokens, int at, String function) {
    return tokens.is(at, function) && tokens.is(at + 1, "(");
  }

  private static TableName nameAt(Tokens tokens, Span name, String database) {
    return new TableName(
        name.length() == 1 ? database : tokens.value(name.from()), tokens.value(name.to() - 1));
  }
}
