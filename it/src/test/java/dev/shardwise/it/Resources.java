package dev.shardwise.it;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Reads test data, named from the root of the class path. */
public final class Resources {
  private Resources() {}

  /** The records of a file, each of which starts with {@code == }. */
  public static List<String> records(String resource) {
    return Arrays.stream(text(resource).split("(?m)^== ")).skip(1).map(String::strip).toList();
  }

  /** The lines that are no comment, each split at its bars. */
  public static List<List<String>> table(String resource) {
    return text(resource)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> Arrays.stream(line.split("\\|")).map(String::strip).toList())
        .toList();
  }

  private static String text(String resource) {
    try (InputStream in = Resources.class.getResourceAsStream("/" + resource)) {
      if (in == null) {
        throw new IllegalArgumentException(resource + " is not on the class path");
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
