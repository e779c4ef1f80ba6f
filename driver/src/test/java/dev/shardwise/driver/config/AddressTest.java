package dev.shardwise.driver.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressTest {
  private static final String BASE = "jdbc:shardwise:clickhouse://host:8123/db";

  @Test
  void theVendorGetsAllThatIsNotShardwisesUntouched() throws SQLException {
    Properties given = new Properties();
    given.putAll(Map.of("user", "me", "shardwise.mode", "warn", "shardwise.small_table_rows", 5));

    Address address =
        Address.of(BASE + "?a=%20b&shardwise.trust=d.a%2Cd.b&c=jdbc:shardwise:", given);

    assertThat(address.vendorUrl())
        .isEqualTo("jdbc:clickhouse://host:8123/db?a=%20b&c=jdbc:shardwise:");
    assertThat(address.vendorProperties()).containsOnly(entry("user", "me"));
    assertThat(address.options())
        .containsOnly(
            entry("shardwise.mode", "warn"),
            entry("shardwise.small_table_rows", "5"),
            entry("shardwise.trust", "d.a,d.b"));
    assertThat(given).hasSize(3);
  }

  @Test
  void optionsAmongTheDefaultsOfThePropertiesAreKeptFromTheVendor() throws SQLException {
    Properties defaults = new Properties();
    defaults.putAll(Map.of("user", "me", "shardwise.mode", "warn"));

    Address address = Address.of(BASE, new Properties(defaults));

    assertThat(address.options()).containsOnly(entry("shardwise.mode", "warn"));
    assertThat(address.vendorProperties().stringPropertyNames()).containsExactly("user");
  }

  @Test
  void theUrlWinsOverThePropertiesInAnyLetterCase() throws SQLException {
    Properties given = new Properties();
    given.setProperty("shardwise.mode", "warn");

    Address address = Address.of("JDBC:Shardwise:clickhouse://host?Shardwise.Mode=STRICT", given);

    assertThat(Config.of(address.options()).mode()).isEqualTo(Mode.STRICT);
    assertThat(address.vendorUrl()).isEqualTo("jdbc:clickhouse://host");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a=1&clickhouse_setting_session_id=s|a=1",
        "session_id=s&a=1|a=1",
        "custom_http_params=session_id=s,b=2|custom_http_params=b=2",
        "custom_http_params=b%3D2%2Csession_id%3Ds|custom_http_params=b=2"
      })
  void lookUpsLeaveTheSession(String parameters, String forLookups) throws SQLException {
    Address address = Address.of(BASE + "?" + parameters, null);

    assertThat(address.sessionId()).isEqualTo("s");
    assertThat(address.forLookups().vendorUrl()).endsWith("/db?" + forLookups);
  }

  @ParameterizedTest
  @CsvSource({"?, ''", "?a=1&, ?a=1", "?&a=1&&b=2, ?a=1&b=2", "?shardwise.mode=warn&, ''"})
  void anEmptyParameterIsLeftOutOfLookUps(String written, String forLookups) throws SQLException {
    assertThat(Address.of(BASE + written, null).forLookups().vendorUrl())
        .endsWith("/db" + forLookups);
  }

  @Test
  void aCatalogIsSharedAcrossDatabasesAndSessionsButNotCredentialsOrServers() throws SQLException {
    Object key = keyOf(BASE + "?user=a&password=1");

    assertThat(keyOf(BASE + "2?password=1&user=a&session_id=s&shardwise.mode=warn")).isEqualTo(key);
    assertThat(keyOf(BASE + "?user=a&password=2")).isNotEqualTo(key);
    assertThat(keyOf(BASE + "?user=b&password=1")).isNotEqualTo(key);
    assertThat(keyOf(BASE.replace("8123", "8124") + "?user=a&password=1")).isNotEqualTo(key);
  }

  @Test
  void theHostHoldsNoCredentials() throws SQLException {
    assertThat(
            Address.of("jdbc:shardwise:ch:http://me:secret@host:8123/db?password=secret", null)
                .host())
        .isEqualTo("host:8123");
  }

  @Test
  void aBrokenUrlIsRefusedWithItsCause() {
    assertThatThrownBy(() -> Address.of(BASE + "?shardwise.trust=100%", null))
        .hasMessageContaining("shardwise.trust has a %");
    assertThatThrownBy(() -> Address.of("jdbc:shardwise:shardwise:clickhouse://host", null))
        .hasMessageContaining("twice");
  }

  @Test
  void whenOneDriverFailsTheNextThatTakesTheUrlIsTried() throws SQLException {
    Connection connection = proxy(Connection.class, (self, method, arguments) -> null);
    Driver failing =
        driver(
            () -> {
              throw new SQLException("too old a server");
            });
    Driver working = driver(() -> connection);
    Address address = Address.of("jdbc:shardwise:shared:db", null);
    try {
      DriverManager.registerDriver(failing);
      assertThatThrownBy(address::connect).hasMessage("too old a server");

      DriverManager.registerDriver(working);
      assertThat(address.connect()).isSameAs(connection);
    } finally {
      DriverManager.deregisterDriver(failing);
      DriverManager.deregisterDriver(working);
    }
  }

  private static Driver driver(Callable<Connection> connect) {
    return proxy(
        Driver.class,
        (self, method, arguments) ->
            switch (method.getName()) {
              case "acceptsURL" -> arguments[0].equals("jdbc:shared:db");
              case "connect" -> connect.call();
              default -> "a driver";
            });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(AddressTest.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @ParameterizedTest
  @CsvSource({
    "clickhouse_setting_log_comment=a, true",
    "clickhouse_setting_max_memory_usage=1000&socket_timeout=5, true",
    "custom_settings=max_threads=2, true",
    "clickhouse_setting_role=auditor, false",
    "clickhouse_setting_SQL_tenant=7, false",
    "clickhouse_setting_session_timezone=UTC, false",
    "'custom_settings=max_threads=2,final=1', false"
  })
  void onlySettingsThatChangeNeitherRowsNorRightsShareACatalog(String parameters, boolean shares)
      throws SQLException {
    String url = "jdbc:shardwise:clickhouse://host:8123/db";

    assertThat(keyOf(url + "?" + parameters).equals(keyOf(url))).isEqualTo(shares);
  }

  private static Object keyOf(String url) throws SQLException {
    return Address.of(url, null).serverAndUser();
  }
}
