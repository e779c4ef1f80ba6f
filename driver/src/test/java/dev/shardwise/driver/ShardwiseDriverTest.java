package dev.shardwise.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.shardwise.driver.config.Option;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ShardwiseDriverTest {
  /** No test here opens a socket: each fails, or ends, before the vendor driver is called. */
  private static final String URL = "jdbc:shardwise:clickhouse://localhost:8123/db";

  private final ShardwiseDriver driver = new ShardwiseDriver();

  @Test
  void driverManagerFindsItForItsOwnUrlsOnly() throws SQLException {
    assertThat(DriverManager.getDriver(URL)).isInstanceOf(ShardwiseDriver.class);
    assertThat(driver.connect("jdbc:clickhouse://localhost:8123/db", null)).isNull();
  }

  @Test
  void aMistypedOptionFailsTheConnectAndNamesTheNearest() {
    assertThatThrownBy(() -> DriverManager.getConnection(URL + "?shardwise.mdoe=warn"))
        .isInstanceOf(SQLException.class)
        .hasMessage("There is no option shardwise.mdoe. Did you mean shardwise.mode?");
  }

  @Test
  void anInnerUrlThatNoDriverTakesIsNamedWithoutItsPassword() {
    assertThatThrownBy(
            () ->
                driver.connect(
                    "jdbc:shardwise:clikhouse://me:secret@localhost/db?password=secret", null))
        .hasMessageContaining("'jdbc:clikhouse:'")
        .hasMessageNotContaining("secret");
  }

  @Test
  void propertyInfoListsItsOptionsWithTheirValuesAndThenTheVendors() throws SQLException {
    DriverPropertyInfo[] all =
        driver.getPropertyInfo(URL + "?shardwise.mode=warn", new Properties());

    assertThat(all[0].name).isEqualTo("shardwise.mode");
    assertThat(all[0].value).isEqualTo("warn");
    assertThat(all[0].choices).containsExactly("rewrite", "warn", "strict", "off");
    assertThat(all).anyMatch(info -> !info.name.startsWith("shardwise."));
  }

  @Test
  void propertyInfoServesAUrlThatIsStillBeingTyped() throws SQLException {
    assertThat(driver.getPropertyInfo("jdbc:shardwise:", null)).hasSize(Option.values().length);
  }

  @Test
  void itKnowsItsVersion() {
    assertThat(ShardwiseDriver.version())
        .startsWith(driver.getMajorVersion() + "." + driver.getMinorVersion() + ".");
  }
}
