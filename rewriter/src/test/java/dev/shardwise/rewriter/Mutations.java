package dev.shardwise.rewriter;

import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded damage to a statement, which mostly leaves something that is nearly SQL. */
final class Mutations {
  private static final List<String> SCRAPS =
      List.of(
          ("( ) , . * ? ' \" ` \\ -- /* */ # $$ { } [ ] ; :: -> = <=> {a:UInt8} 1e 0x 中 \0 SELECT"
                  + " FROM JOIN IN ON USING WITH AS GLOBAL NOT ANY ALL ARRAY LEFT RIGHT UNION WHERE"
                  + " PREWHERE GROUP BY LIMIT SETTINGS FINAL EXISTS CASE END RECURSIVE student id")
              .split(" ", -1));
  private static final List<String> GAPS =
      List.of(" ", "\t", "\r\n", "\n\n\n", " /* JOIN x IN (SELECT */ ", " -- FROM 'y\n", " # z\n");

  private static final Map<TokenKind, List<String>> LITERALS =
      Map.of(
          TokenKind.NUMBER,
          List.of("0", "1", "2", "100", "0.5"),
          TokenKind.STRING,
          List.of(
              "'score'",
              "'attendance'",
              "'db.score'",
              "'main'",
              "'reversed'",
              "'23.8'",
              "'break'",
              "''"),
          TokenKind.LITERAL_LIST,
          List.of("(1)", "(" + "1234567, ".repeat(20_000) + "1)"));

  private Mutations() {}

  static String damaged(String sql, String donor, long seed) {
    Random random = new Random(seed);
    List<String> words = words(sql);
    List<String> grafts = words(donor);
    for (int edits = 1 + random.nextInt(3); edits > 0 && !words.isEmpty(); edits--) {
      int at = random.nextInt(words.size());
      int from = random.nextInt(grafts.size());
      switch (random.nextInt(5)) {
        case 0 -> words.remove(at);
        case 1 -> words.add(at, SCRAPS.get(random.nextInt(SCRAPS.size())));
        case 2 -> words.set(at, grafts.get(from));
        case 3 ->
            words.addAll(at, grafts.subList(from, from + random.nextInt(grafts.size() - from)));
        default -> words.subList(at, words.size()).clear();
      }
    }
    return String.join(" ", words);
  }

  /** The same tokens, with other white space and comments wherever there was any. */
  static String respaced(String sql, long seed) {
    Random random = new Random(seed);
    Tokens tokens = Tokens.of(sql);
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (int token = 0; token < tokens.size(); token++) {
      String gap = sql.substring(at, tokens.start(token));
      out.append(gap.equals(" ") ? GAPS.get(random.nextInt(GAPS.size())) : gap);
      at = tokens.end(token);
      out.append(sql, tokens.start(token), at);
    }
    return out.append(sql, at, sql.length()).toString();
  }

  /** The same shape, with some literals replaced by others that the planner could care about. */
  static String withOtherLiterals(String sql, long seed) {
    Random random = new Random(seed);
    Tokens tokens = Tokens.of(sql);
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (int token = 0; token < tokens.size(); token++) {
      List<String> others = LITERALS.get(tokens.kind(token));
      if (others != null && random.nextBoolean()) {
        out.append(sql, at, tokens.start(token)).append(others.get(random.nextInt(others.size())));
        at = tokens.end(token);
      }
    }
    return out.append(sql, at, sql.length()).toString();
  }

  private static List<String> words(String sql) {
    Tokens tokens = Tokens.of(sql);
    return new ArrayList<>(
        IntStream.range(0, tokens.size())
            .mapToObj(token -> sql.substring(tokens.start(token), tokens.end(token)))
            .toList());
  }
}
