package dev.shardwise.rewriter.dialect;

import dev.shardwise.rewriter.catalog.ServerVersion;
import dev.shardwise.rewriter.syntax.Clauses;
import dev.shardwise.rewriter.syntax.Statement;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The settings in force for one statement. The session's, which come from profile, URL and SET,
 * give way to the statement's own. A subquery's hold for that part alone, so a setting can have
 * several values.
 */
public final class Settings {
  /**
   * What the session brings to a statement.
   *
   * @param changed those that a profile, the URL or SET has given a value
   * @param fixed those that a constraint forbids a query to change
   */
  public record Inherited(Map<String, String> settings, Set<String> changed, Set<String> fixed) {}

  /** The value of a parameter, which may be anything. */
  static final String UNKNOWN = "?";

  private static final Set<String> OFF = Set.of("0", "false");
  private static final Pattern VERSION = Pattern.compile("\\d{1,4}\\.\\d{1,4}(\\..*)?");
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d*)?(?:e\\d+)?)(?:([kmgt])i?)?");

  private final ServerVersion version;
  private final Inherited session;
  private final Map<Setting, List<Clauses.Setting>> entries = new EnumMap<>(Setting.class);
  private final Tokens tokens;
  private final Statement statement;
  private final Map<Setting, Set<String>> known = new EnumMap<>(Setting.class);

  public Settings(ServerVersion version, Inherited session, Tokens tokens, Statement statement) {
    this.version = version;
    this.session = session;
    this.tokens = tokens;
    this.statement = statement;
  }

  /** Each value that it has in some part of the statement, in lower case. */
  public Set<String> values(Setting setting) {
    Set<String> values = known.get(setting);
    if (values == null) {
      List<Clauses.Setting> written = written(setting);
      values = written.isEmpty() ? inherited(setting) : overridden(setting, written);
      known.put(setting, values);
    }
    return values;
  }

  public boolean mayBeOn(Setting setting) {
    return !OFF.containsAll(values(setting));
  }

  public boolean mayBeOff(Setting setting) {
    return mayBe(setting, "0") || mayBe(setting, "false");
  }

  public boolean mayBe(Setting setting, String value) {
    return values(setting).contains(value) || values(setting).contains(UNKNOWN);
  }

  /** The lowest value of a limit, for which 0 means none. It is 0 where it cannot be read. */
  public double limit(Setting setting) {
    double lowest = Double.POSITIVE_INFINITY;
    for (String value : values(setting)) {
      lowest = value.equals("0") ? lowest : Math.min(lowest, size(value));
    }
    return lowest;
  }

  private static double size(String value) {
    Matcher size = SIZE.matcher(value);
    if (!size.matches()) {
      return 0;
    }
    int thousands = size.group(2) == null ? 0 : 1 + "kmgt".indexOf(size.group(2));
    return Double.parseDouble(size.group(1)) * Math.pow(1000, thousands);
  }

  /** The keys of a setting that is a map; {@link #UNKNOWN} for any that cannot be seen. */
  Set<String> keys(Setting setting) {
    Set<String> keys = new HashSet<>();
    List<Clauses.Setting> written = written(setting);
    if (written.stream().noneMatch(this::holdsThroughout)) {
      addKeys(sessionValue(setting).orElse(""), keys);
    }
    for (Clauses.Setting entry : written) {
      int first = entry.value().from();
      if (tokens.is(first, "{")) {
        addKeys(tokens, first, keys);
      } else if (tokens.kind(first) == TokenKind.STRING) {
        addKeys(tokens.value(first), keys);
      } else if (!tokens.is(first, "DEFAULT")) {
        keys.add(UNKNOWN);
      }
    }
    return keys;
  }

  private static void addKeys(String map, Set<String> keys) {
    if (!map.isEmpty() && !map.equals("{}")) {
      addKeys(Tokens.of(map), 0, keys);
    }
  }

  private static void addKeys(Tokens map, int opener, Set<String> keys) {
    if (!map.is(opener, "{")) {
      keys.add(UNKNOWN);
      return;
    }
    for (Span entry : map.arguments(opener)) {
      keys.add(map.kind(entry.from()) == TokenKind.STRING ? map.value(entry.from()) : UNKNOWN);
    }
  }

  /** Whether the server would accept another value from this user. */
  public boolean mayChange(Setting setting) {
    return !sessionValue(Setting.READONLY).orElse("0").equals("1")
        && !session.fixed().contains(setting.toString())
        && !session.fixed().contains(setting.otherName())
        && written(setting).stream().allMatch(this::isOneLiteral);
  }

  private boolean isOneLiteral(Clauses.Setting entry) {
    return entry.value().length() == 1 && !isParameter(entry.value().from());
  }

  public boolean isWritten(Setting setting) {
    return !written(setting).isEmpty();
  }

  private Set<String> overridden(Setting setting, List<Clauses.Setting> written) {
    Set<String> values = new HashSet<>();
    if (written.stream().noneMatch(this::holdsThroughout)) {
      values.addAll(inherited(setting));
    }
    Map<Integer, Clauses.Setting> lastOfClause = new HashMap<>();
    written.forEach(entry -> lastOfClause.put(entry.clause(), entry));
    lastOfClause.values().forEach(entry -> values.add(value(setting, entry.value())));
    return values;
  }

  private String value(Setting setting, Span value) {
    if (value.length() == 0) {
      return "1";
    }
    if (value.length() > 1 || isParameter(value.from())) {
      return UNKNOWN;
    }
    return tokens.is(value.from(), "DEFAULT")
        ? setting.defaultIn(version)
        : tokens.value(value.from()).toLowerCase(Locale.ROOT);
  }

  private boolean isParameter(int token) {
    return tokens.kind(token) == TokenKind.QUESTION_MARK
        || tokens.kind(token) == TokenKind.SERVER_PARAMETER;
  }

  /**
   * The session's value; or, if nobody chose that, the default of the statement's compatibility.
   */
  private Set<String> inherited(Setting setting) {
    String value = sessionValue(setting).orElseGet(() -> implied(setting)).toLowerCase(Locale.ROOT);
    boolean moves = setting != Setting.COMPATIBILITY && isWritten(Setting.COMPATIBILITY);
    if (!moves || isChosen(setting, value, implied(setting))) {
      return Set.of(value);
    }
    return values(Setting.COMPATIBILITY).stream()
        .map(compatibility -> defaultUnder(compatibility, setting))
        .collect(Collectors.toSet());
  }

  private String implied(Setting setting) {
    return defaultUnder(sessionValue(Setting.COMPATIBILITY).orElse(""), setting);
  }

  /** The server also counts as changed what the session's own compatibility has moved. */
  private boolean isChosen(Setting setting, String value, String implied) {
    return !value.equals(implied)
        || (implied.equals(setting.defaultIn(version))
            && session.changed().contains(setting.toString()));
  }

  private String defaultUnder(String compatibility, Setting setting) {
    if (compatibility.isEmpty() || !VERSION.matcher(compatibility).matches()) {
      return setting.defaultIn(version);
    }
    ServerVersion wanted = ServerVersion.parse(compatibility);
    return setting.defaultIn(version.atLeast(wanted.major(), wanted.minor()) ? wanted : version);
  }

  private Optional<String> sessionValue(Setting setting) {
    Map<String, String> all = session.settings();
    String value = all.get(setting.toString());
    return Optional.ofNullable(value != null ? value : all.get(setting.otherName()));
  }

  /** Whether this entry reaches every part of the statement. */
  public boolean holdsThroughout(Clauses.Setting entry) {
    return entry.depth() == 0
        || (entry.depth() == 1 && statement.parts().get(0).query().selects().size() == 1);
  }

  /** Its entries in the statement's own SETTINGS clauses. */
  public List<Clauses.Setting> written(Setting setting) {
    return statement.settings().isEmpty()
        ? List.of()
        : entries.computeIfAbsent(
            setting,
            unused ->
                statement.settings().stream()
                    .filter(entry -> setting.isNamed(entry.name()))
                    .toList());
  }

  ServerVersion version() {
    return version;
  }
}
