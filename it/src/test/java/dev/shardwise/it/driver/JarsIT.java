package dev.shardwise.it.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.it.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jars as users get them, each on the class path of a JVM of its own. */
@Timeout(300)
class JarsIT {
  private static final String ALL = "../driver/target/shardwise-driver-all.jar";
  private static final String OLD_JSQLPARSER = "target/jsqlparser-4.jar";

  private static final String SQLLINE = "target/sqlline.jar";

  @TempDir Path directory;

  @Test
  void theAllJarWorksAsTheOnlyJarAndLogsThroughJavaUtilLogging() throws Exception {
    assertThat(run(List.of(ALL), Jdbc.JOIN))
        .contains("result: " + Jdbc.JOIN_COUNT)
        .anyMatch(line -> line.startsWith("INFO: SELECT count ( ) FROM student"))
        .noneMatch(line -> line.contains("SLF4J"));
  }

  @Test
  void aVerboseConsolePrintsNoStackTraceForARewrite() throws Exception {
    List<String> output =
        Jvm.run(
            directory,
            List.of(SQLLINE, ALL),
            List.of(
                "sqlline.SqlLine",
                "--verbose=true",
                "--historyfile=" + directory.resolve("history"),
                "--outputformat=csv",
                "--connectInteractionMode=notAskCredentials",
                "-u",
                Fixture.url(Jdbc.PATIENT),
                "-e",
                Jdbc.JOIN));

    assertThat(output)
        .contains("'" + Jdbc.JOIN_COUNT + "'")
        .anyMatch(line -> line.contains("01S10"))
        .noneMatch(line -> line.contains("at dev.shardwise.driver.planning"));
  }

  @Test
  void theOrdinaryJarsWorkBehindJsqlParser4AndLogEachShapeOnceWithoutLiterals() throws Exception {
    String filtered = Jdbc.JOIN + " WHERE s.name != ";
    String unsafe = "SELECT count() FROM student s JOIN course_l k ON s.cls + 1 = k.course";
    assertThat(Path.of(OLD_JSQLPARSER)).exists();

    List<String> output =
        run(
            List.of(OLD_JSQLPARSER, System.getProperty("java.class.path")),
            filtered + "'secret'",
            filtered + "'hidden'",
            unsafe,
            unsafe);

    assertThat(output).filteredOn(("result: " + Jdbc.JOIN_COUNT)::equals).hasSize(2);
    assertThat(output)
        .filteredOn(line -> line.contains("dev.shardwise.plans"))
        .satisfiesExactly(
            line -> assertThat(line).contains("INFO").endsWith("WHERE s.name != ''"),
            line -> assertThat(line).contains("WARN", "course_l"));
    assertThat(output).noneMatch(line -> line.contains("secret") || line.contains("hidden"));
  }

  @Test
  void theAllJarHoldsNoClassThatCouldHideAnApplicationsJsqlParser() throws IOException {
    try (ZipFile jar = new ZipFile(ALL)) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.startsWith("dev/shardwise/shaded/jsqlparser/"))
          .noneMatch(name -> name.startsWith("net/sf/"));
    }
  }

  /** Runs {@link Console} alone beside these jars, and returns all that it prints. */
  private List<String> run(List<String> jars, String... queries) throws Exception {
    String file = Console.class.getName().replace('.', '/') + ".class";
    Files.createDirectories(directory.resolve(file).getParent());
    Files.copy(Path.of("target/test-classes", file), directory.resolve(file));
    List<String> arguments =
        new ArrayList<>(List.of(Console.class.getName(), Fixture.url(Jdbc.PATIENT)));
    arguments.addAll(List.of(queries));
    return Jvm.run(directory, jars, arguments);
  }

  /** Knows nothing but JDBC, and closes nothing: the driver must not keep a JVM alive. */
  static final class Console {
    private Console() {}

    public static void main(String[] arguments) throws SQLException {
      Connection connection = DriverManager.getConnection(arguments[0]);
      for (int at = 1; at < arguments.length; at++) {
        ResultSet result = connection.createStatement().executeQuery(arguments[at]);
        result.next();
        System.out.println("result: " + result.getString(1));
      }
    }
  }
}
