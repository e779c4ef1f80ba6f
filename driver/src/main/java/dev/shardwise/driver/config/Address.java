package dev.shardwise.driver.config;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A URL and its properties, split into what is Shardwise's and what is the vendor driver's. */
public final class Address {
  /** What a Shardwise URL has in place of the vendor URL's {@code jdbc:}. */
  public static final String PREFIX = "jdbc:shardwise:";

  static final String CANNOT_CONNECT = "08001";

  private static final String SETTING = "clickhouse_setting_";
  private static final String SESSION_ID = "session_id";
  private static final String QUERY_CACHE = "use_query_cache";
  private static final Set<String> NOT_FOR_LOOKUPS =
      Set.of(
          SESSION_ID,
          "session_check",
          "session_timeout",
          "query_id",
          "jdbc_query_id_generator",
          // One connection's limits must not fail the look-ups of all that share its catalog.
          "max_execution_time",
          "max_memory_usage",
          QUERY_CACHE);

  /** These label, pace or limit a query. They change neither its rows, nor rights, nor a plan. */
  private static final Pattern NOT_OF_THE_CATALOG =
      Pattern.compile(
          "log_(comment|quer\\w+|formatted_queries|profile_events|processors_profiles)|send_logs_level"
              + "|client_name|product_name|ApplicationName|quota_key|workload|priority|os_thread_priority"
              + "|max_(threads|insert_threads|block_size|bytes_before_external_\\w+)"
              + "|(socket|connect|connection|connection_request|send|receive)_timeout|connection_ttl|max_open_connections"
              + "|compress|decompress|async_insert|wait_for_async_insert");

  /** Properties whose value is itself a list of {@code key=value}. */
  private static final Set<String> LISTS =
      Set.of("custom_http_params", "custom_settings", "default_query_settings");

  private static final Pattern LAST_PATH_SEGMENT = Pattern.compile("(.*?//[^/]*(?:/.*)?)/[^/]*");

  private final String base;
  private final List<String> parameters;
  private final Properties properties;
  private final Map<String, String> options;

  private Address(
      String base, List<String> parameters, Properties properties, Map<String, String> options) {
    this.base = base;
    this.parameters = parameters;
    this.properties = properties;
    this.options = options;
  }

  public static boolean isShardwiseUrl(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Whether a setting only labels, paces or limits a query. */
  public static boolean changesNoPlan(String setting) {
    return NOT_OF_THE_CATALOG.matcher(setting).matches();
  }

  /** Takes a URL with or without {@code shardwise:}. As with the vendor, the URL's options win. */
  public static Address of(String url, @Nullable Properties info) throws SQLException {
    Map<String, String> options = new LinkedHashMap<>();
    Properties properties = withoutOptions(info == null ? new Properties() : info, options);
    String vendorUrl = isShardwiseUrl(url) ? "jdbc:" + url.substring(PREFIX.length()) : url;
    if (isShardwiseUrl(vendorUrl)) {
      throw new SQLNonTransientConnectionException("The URL has shardwise: twice.", CANNOT_CONNECT);
    }
    String[] halves = vendorUrl.split("\\?", 2);
    List<String> parameters = new ArrayList<>();
    for (String pair : halves.length == 1 ? new String[0] : halves[1].split("&", -1)) {
      if (Option.isOurs(pair)) {
        options.remove(keyOf(pair));
        options.put(keyOf(pair), decodedOption(pair));
      } else {
        parameters.add(pair);
      }
    }
    return new Address(halves[0], parameters, properties, options);
  }

  /** A copy in which defaults stay defaults. What it leaves out goes into {@code options}. */
  private static Properties withoutOptions(Properties given, Map<String, String> options) {
    Properties defaults = new Properties();
    for (String key : given.stringPropertyNames()) {
      if (Option.isOurs(key)) {
        options.put(key, given.getProperty(key, ""));
      } else if (!given.containsKey(key)) {
        defaults.setProperty(key, given.getProperty(key, ""));
      }
    }
    Properties copy = new Properties(defaults);
    given.forEach(
        (key, value) -> {
          if (Option.isOurs(key.toString())) {
            options.put(key.toString(), value.toString());
          } else {
            copy.put(key, value);
          }
        });
    return copy;
  }

  /** The {@code shardwise.*} options, unchecked. */
  public Map<String, String> options() {
    return Collections.unmodifiableMap(options);
  }

  public String vendorUrl() {
    return parameters.isEmpty() ? base : base + "?" + String.join("&", parameters);
  }

  public Properties vendorProperties() {
    return (Properties) properties.clone();
  }

  /** The hosts and ports, without credentials. Safe to log. */
  public String host() {
    String authority = base.replaceFirst("^.*?//", "").replaceFirst("^.*@", "");
    return authority.replaceFirst("[/;].*", "");
  }

  /** Tries each driver that takes the vendor URL, as DriverManager does. */
  public Connection connect() throws SQLException {
    SQLException first = null;
    for (Driver driver : vendorDrivers()) {
      try {
        Connection connection = driver.connect(vendorUrl(), vendorProperties());
        if (connection != null) {
          return connection;
        }
      } catch (SQLException e) {
        first = first == null ? e : first;
      }
    }
    throw first == null ? noDriver() : first;
  }

  /** The first driver that takes the vendor URL. */
  public Driver vendorDriver() throws SQLException {
    return vendorDrivers().stream().findFirst().orElseThrow(this::noDriver);
  }

  private List<Driver> vendorDrivers() throws SQLException {
    List<Driver> registered = accepting(Collections.list(DriverManager.getDrivers()));
    // DriverManager looks for drivers once, and so misses those in an application's own loader.
    return registered.isEmpty()
        ? accepting(ServiceLoader.load(Driver.class, Address.class.getClassLoader()))
        : registered;
  }

  private List<Driver> accepting(Iterable<Driver> drivers) throws SQLException {
    List<Driver> accepting = new ArrayList<>();
    for (Driver driver : drivers) {
      if (driver.acceptsURL(vendorUrl())) {
        accepting.add(driver);
      }
    }
    return accepting;
  }

  /** The server session that the connection joins, or null. */
  public @Nullable String sessionId() {
    return value(SESSION_ID).orElse(null);
  }

  /** The server settings that plans depend on, and that look-ups go without, and so cannot see. */
  public Map<String, String> settingsHiddenFromLookups() {
    return value(QUERY_CACHE).map(value -> Map.of(QUERY_CACHE, value)).orElse(Map.of());
  }

  private Optional<String> value(String name) {
    Stream<String> fromProperties =
        properties.entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue());
    return Stream.concat(parameters.stream(), fromProperties)
        .flatMap(pair -> LISTS.contains(keyOf(pair)) ? items(valueOf(pair)) : Stream.of(pair))
        .filter(pair -> nameOf(pair).equals(name))
        .map(Address::valueOf)
        .findFirst();
  }

  /** The same server and user, outside the session, and with query ids of its own. */
  public Address forLookups() {
    return without(NOT_FOR_LOOKUPS::contains);
  }

  private Address without(Predicate<String> dropped) {
    List<String> keptParameters = new ArrayList<>();
    for (String pair : parameters) {
      if (pair.contains("=")) {
        keptValue(keyOf(pair), valueOf(pair), dropped)
            .ifPresent(value -> keptParameters.add(keyOf(pair) + "=" + value));
      } else if (!pair.isEmpty()) {
        keptParameters.add(pair);
      }
    }
    Properties kept = vendorProperties();
    properties.forEach(
        (key, value) -> {
          if (value instanceof String text) {
            kept.compute(key, (k, old) -> keptValue(key.toString(), text, dropped).orElse(null));
          } else if (dropped.test(nameOf(key.toString()))) {
            kept.remove(key);
          }
        });
    return new Address(base, keptParameters, kept, options);
  }

  /**
   * Equal for addresses that see the same catalog: all counts but the database, the session and
   * what is known not to matter, so a wrong password never reaches what a right one has loaded.
   */
  public Object serverAndUser() {
    Address lookups = without(name -> NOT_FOR_LOOKUPS.contains(name) || changesNoPlan(name));
    Map<Object, Object> rest = new HashMap<>(lookups.properties);
    lookups
        .properties
        .stringPropertyNames()
        .forEach(k -> rest.put(k, lookups.properties.getProperty(k)));
    lookups.parameters.forEach(pair -> rest.put("?" + keyOf(pair), valueOf(pair)));
    rest.keySet().removeAll(Set.of("database", "?database"));
    Matcher path = LAST_PATH_SEGMENT.matcher(base);
    boolean pathNamesDatabase =
        path.matches()
            && !base.contains(";")
            && Collections.disjoint(rest.keySet(), Set.of("use_path_as_db", "?use_path_as_db"));
    return List.of(pathNamesDatabase ? path.group(1) : base, rest);
  }

  private static Optional<String> keptValue(String key, String value, Predicate<String> dropped) {
    if (!LISTS.contains(key)) {
      return dropped.test(nameOf(key)) ? Optional.empty() : Optional.of(value);
    }
    List<String> kept = items(value).filter(i -> !dropped.test(nameOf(i))).toList();
    return kept.isEmpty() ? Optional.empty() : Optional.of(String.join(",", kept));
  }

  private static Stream<String> items(String list) {
    return Arrays.stream(list.replaceAll("(?i)%3D", "=").split("(?i),|%2C"));
  }

  private static String nameOf(String pair) {
    String key = keyOf(pair).strip();
    return key.startsWith(SETTING) ? key.substring(SETTING.length()) : key;
  }

  private static String keyOf(String pair) {
    return pair.split("=", 2)[0];
  }

  private static String valueOf(String pair) {
    return pair.substring(Math.min(pair.length(), keyOf(pair).length() + 1));
  }

  private static String decodedOption(String pair) throws SQLException {
    try {
      return URLDecoder.decode(valueOf(pair), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw new SQLNonTransientConnectionException(
          "Option " + keyOf(pair) + " has a % that is not followed by two hex digits.",
          CANNOT_CONNECT,
          e);
    }
  }

  private SQLException noDriver() {
    return new SQLNonTransientConnectionException(
        "No JDBC driver takes the URL inside the Shardwise URL, which starts with '"
            + base.replaceFirst("(?s)^([^:/]*:?[^:/]*:?).*", "$1")
            + "'. A Shardwise URL looks like jdbc:shardwise:clickhouse://host:8123/database, and"
            + " needs clickhouse-jdbc on the class path.",
        CANNOT_CONNECT);
  }
}
