import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Usage: java -cp shardwise-driver-all.jar Query.java URL SQL... */
class Query {
  public static void main(String[] arguments) throws SQLException {
    Driver driver = DriverManager.getDriver(arguments[0]);
    System.out.println("driver " + driver.getMajorVersion() + "." + driver.getMinorVersion());
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      for (int at = 1; at < arguments.length; at++) {
        try (ResultSet rows = statement.executeQuery(arguments[at])) {
          while (rows.next()) {
            System.out.println(rows.getString(1));
          }
        }
      }
    }
  }
}
