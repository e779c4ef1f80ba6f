import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import dev.shardwise.driver.client.ShardwiseClient;
import java.util.Map;

/** Usage: java -cp shardwise-driver-all.jar ClientQuery.java HTTP_URL */
class ClientQuery {
  private static final String SQL =
      "SELECT count() AS n FROM student s JOIN score c ON s.id = c.id WHERE s.id >= {first:UInt32}";

  public static void main(String[] arguments) {
    try (Client client =
            new Client.Builder()
                .addEndpoint(arguments[0])
                .setUsername("default")
                .setPassword("")
                .setDefaultDatabase("school")
                .build();
        ShardwiseClient planned = new ShardwiseClient(client)) {
      for (GenericRecord row : planned.queryAll(SQL, Map.of("first", 0))) {
        System.out.println(row.getLong("n"));
      }
    }
  }
}
