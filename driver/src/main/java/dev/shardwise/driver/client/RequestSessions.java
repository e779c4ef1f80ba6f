package dev.shardwise.driver.client;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.query.QuerySettings;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.shardwise.driver.config.Address;
import dev.shardwise.driver.session.SessionState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells how the settings, the session and the rights of one request differ from the catalog's. */
final class RequestSessions {
  private static final String SETTING = ClientConfigProperties.serverSetting("");
  private static final String SESSION_ID = SETTING + "session_id";
  private static final int MOST_SETS_OF_SETTINGS = 1_000;

  private static final Pattern OF_RIGHTS =
      Pattern.compile(
          "(?i)user|password|(access|bearer)_token|session_db_roles|clickhouse_setting_(role|user|password)"
              + "|http_header_(authorization|x-clickhouse-(user|key))");

  private final Client client;
  private final List<String> firstRoles;
  private final Cache<Map<String, Object>, SessionState> known;
  private volatile boolean rolesHaveChanged;

  RequestSessions(Client client, Duration refresh) {
    this.client = client;
    this.firstRoles = List.copyOf(client.getDBRoles());
    this.known =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(MOST_SETS_OF_SETTINGS)
            .expireAfterWrite(refresh)
            .build();
  }

  /** Whether the request may see other rows than the look-ups have seen. */
  boolean hasOtherRights(QuerySettings request) {
    if (!firstRoles.equals(List.copyOf(client.getDBRoles()))) {
      // For good, as checks may have run under the other roles.
      rolesHaveChanged = true;
    }
    return rolesHaveChanged
        || request.getAllSettings().keySet().stream().anyMatch(OF_RIGHTS.asMatchPredicate());
  }

  /** A request has run SET ROLE, in a session that later ones may share. */
  void sawSetRole() {
    rolesHaveChanged = true;
  }

  /**
   * A way to ask the server, which alone knows what a setting such as {@code compatibility}
   * implies. Null when the request has the client's own settings.
   */
  SessionState.@Nullable Reader reader(QuerySettings request) {
    Map<String, Object> telling = new HashMap<>(request.getAllSettings());
    telling.keySet().removeIf(key -> !changesPlans(key));
    SessionState.Reader asking =
        version ->
            SessionState.readFrom(new ClientChannel(client, new QuerySettings(telling)), version);
    if (telling.containsKey(SESSION_ID) || client.getConfiguration().containsKey(SESSION_ID)) {
      // The application may change its session through the client itself, at any time.
      return asking;
    }
    return telling.isEmpty() ? null : version -> known.get(telling, key -> asking.read(version));
  }

  private static boolean changesPlans(String key) {
    return OF_RIGHTS.matcher(key).matches()
        || (key.startsWith(SETTING) && !Address.changesNoPlan(key.substring(SETTING.length())));
  }
}
