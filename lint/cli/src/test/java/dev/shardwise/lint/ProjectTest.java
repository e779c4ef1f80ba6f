package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scratch project with the school's schema, and the command line running in it. */
abstract class ProjectTest {
  static final String OFF_KEY = "SELECT name FROM student s JOIN course k ON s.cls = k.course";
  static final String OFF_KEY_FIXED = OFF_KEY.replace("JOIN", "GLOBAL JOIN");

  /** It names its database, so that its fix may read a local table. */
  static final String ON_KEY =
      "SELECT name FROM school.student s JOIN school.score c ON s.id = c.id";

  @TempDir Path project;

  String standardInput = "";

  record Run(int exitCode, String out, String err) {
    JsonNode json() {
      try {
        return new ObjectMapper().readTree(out);
      } catch (JsonProcessingException e) {
        throw new AssertionError(out + err, e);
      }
    }
  }

  @BeforeEach
  void writeSchema() throws IOException {
    write("schema.sql", resource("school.sql"));
  }

  static String resource(String name) throws IOException {
    try (InputStream in = ProjectTest.class.getResourceAsStream("/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  Path write(String name, String text) throws IOException {
    Path file = project.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  String read(String name) throws IOException {
    return Files.readString(project.resolve(name));
  }

  Run run(String... args) {
    return run(false, args);
  }

  Run run(boolean colour, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(standardInput.getBytes(StandardCharsets.UTF_8));
    int exitCode = Main.run(new Terminal(project, Map.of(), in, out, err, colour), args);
    return new Run(
        exitCode, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** Without the optimisations, whose edits these tests are not about. */
  Run lint(String... args) {
    return run(
        with(args, "lint", "--schema", "schema.sql", "--database", "school", "--disable", "all"));
  }

  /** Each finding as {@code file:line:column rule}. */
  List<String> findings(String... args) {
    Run run = lint(with(args, "--format", "json"));
    assertThat(run.exitCode()).as(run.err()).isLessThan(2);
    return places(run);
  }

  static List<String> places(Run run) {
    return run.json()
        .get("findings")
        .valueStream()
        .map(
            f ->
                "%s:%s:%s %s"
                    .formatted(
                        f.get("file").asText(),
                        f.get("line"),
                        f.get("column"),
                        f.get("rule").asText()))
        .toList();
  }

  /** The file after {@code --fix}, which must leave no error. */
  String fixed(String name, String text, String... options) throws IOException {
    write(name, text);
    Run run = lint(with(options, "--fix", name));
    assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    return read(name);
  }

  static String[] with(String[] last, String... first) {
    return Stream.concat(Stream.of(first), Stream.of(last)).toArray(String[]::new);
  }
}
