package dev.shardwise.it.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.shardwise.it.Case;
import dev.shardwise.it.Fixture;
import dev.shardwise.lint.Main;
import dev.shardwise.lint.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The command line, running in a scratch project. */
public record Cli(Path project, Map<String, String> environment) {
  public Cli(Path project) {
    this(project, Map.of());
  }

  public record Run(int exitCode, String out, String err) {
    public JsonNode json() {
      try {
        return new ObjectMapper().readTree(out);
      } catch (JsonProcessingException e) {
        throw new AssertionError(toString(), e);
      }
    }

    List<JsonNode> findings() {
      return json().required("findings").valueStream().toList();
    }
  }

  public Run run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            new Terminal(project, environment, InputStream.nullInputStream(), out, err, false),
            arguments);
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Writes each acceptance query to its {@link #file}. */
  void writeCases() throws IOException {
    for (Case given : Fixture.cases()) {
      write(file(given), given.query() + "\n");
    }
  }

  static String file(Case given) {
    return "queries/" + given.name() + ".sql";
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(project.resolve(name).getParent());
    Files.writeString(project.resolve(name), text);
  }

  String read(String name) throws IOException {
    return Files.readString(project.resolve(name));
  }
}
