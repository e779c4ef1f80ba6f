import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Usage: java -cp shardwise-driver-all.jar Query.java URL SQL */
class Query {
  public static void main(String[] arguments) throws SQLException {
    Driver driver = DriverManager.getDriver(arguments[0]);
    System.out.println("driver " + driver.getMajorVersion() + "." + driver.getMinorVersion());
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(arguments[1])) {
      while (rows.next()) {
        System.out.println(rows.getString(1));
      }
    }
  }
}
