package dev.shardwise.lint.check;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.StoredJson;
import dev.shardwise.lint.text.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The findings that a code base had when it adopted the linter. It holds no line numbers. */
public final class Baseline {
  private static final String FORMAT = "shardwise-baseline";
  private static final int VERSION = 1;

  private final Path file;
  private final Workspace workspace;

  private record Key(String file, String rule, String fingerprint) {}

  /** Files are named relative to the baseline, so that it works from any directory. */
  public Baseline(Workspace workspace, Path file) {
    this.workspace = workspace.inUtf8();
    this.file = workspace.resolve(file);
  }

  /** The findings that the baseline does not have, or has fewer of. */
  public UnaryOperator<List<Finding>> readFilter() {
    if (!Files.exists(file)) {
      throw new InputException(
          workspace.name(file) + ": no such baseline; --write-baseline makes one");
    }
    Map<Key, Integer> known =
        StoredJson.read(workspace.read(file), FORMAT, VERSION, Baseline::counts);
    return findings -> {
      Map<Key, Integer> left = new HashMap<>(known);
      return findings.stream()
          .filter(finding -> left.merge(key(finding), -1, Integer::sum) < 0)
          .toList();
    };
  }

  public void write(List<Finding> findings) {
    Map<Key, Integer> counts =
        new TreeMap<>(
            Comparator.comparing(Key::file)
                .thenComparing(Key::rule)
                .thenComparing(Key::fingerprint));
    findings.forEach(finding -> counts.merge(key(finding), 1, Integer::sum));
    ObjectNode root = StoredJson.start(FORMAT, VERSION);
    ArrayNode entries = root.putArray("findings");
    counts.forEach(
        (key, count) ->
            entries
                .addObject()
                .put("file", key.file)
                .put("rule", key.rule)
                .put("fingerprint", key.fingerprint)
                .put("count", count));
    workspace.write(file, StoredJson.write(root));
  }

  private static Map<Key, Integer> counts(JsonNode root) {
    Map<Key, Integer> counts = new HashMap<>();
    for (JsonNode entry : root.required("findings")) {
      Function<String, String> text = field -> entry.required(field).asText();
      counts.merge(
          new Key(text.apply("file"), text.apply("rule"), text.apply("fingerprint")),
          entry.required("count").asInt(),
          Integer::sum);
    }
    return counts;
  }

  private Key key(Finding finding) {
    SourceFile found = finding.place().file();
    Path source =
        workspace.resolve(requireNonNullElseGet(found.path(), () -> Path.of(found.name())));
    String name =
        file.resolve("..")
            .normalize()
            .relativize(source)
            .toString()
            .replace(File.separatorChar, '/');
    return new Key(name, finding.rule().id(), finding.fingerprint());
  }
}
