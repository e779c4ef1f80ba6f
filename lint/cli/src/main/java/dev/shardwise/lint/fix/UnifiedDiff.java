package dev.shardwise.lint.fix;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.shardwise.lint.text.SourceFile;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A change to a file, as {@code git apply} and {@code patch -p1} read it. */
public final class UnifiedDiff {
  private static final int CONTEXT_LINES = 3;
  private static final int HEADER_LINES = 2;

  private UnifiedDiff() {}

  /** The file's name is in UTF-8, and its lines in the encoding that they came in. */
  public static byte[] of(SourceFile file, String newText) {
    List<String> before = lines(file.text());
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            "a/" + file.name(),
            "b/" + file.name(),
            before,
            patch(before, lines(newText)),
            CONTEXT_LINES);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(joined(diff.subList(0, HEADER_LINES)).getBytes(StandardCharsets.UTF_8));
    bytes.writeBytes(file.encode(joined(diff.subList(HEADER_LINES, diff.size()))));
    return bytes.toByteArray();
  }

  private static String joined(List<String> lines) {
    return String.join("\n", lines) + "\n";
  }

  /** Most fixes keep each line's number, which spares a search that is quadratic in the changes. */
  private static Patch<String> patch(List<String> before, List<String> after) {
    if (before.size() != after.size()) {
      return DiffUtils.diff(before, after);
    }
    Patch<String> patch = new Patch<>();
    for (int line = 0; line < before.size(); line++) {
      if (!before.get(line).equals(after.get(line))) {
        patch.addDelta(
            new ChangeDelta<>(
                new Chunk<>(line, List.of(before.get(line))),
                new Chunk<>(line, List.of(after.get(line)))));
      }
    }
    return patch;
  }

  /** Carriage returns stay in their lines, or the patch would not apply. */
  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    String last = lines.remove(lines.size() - 1);
    if (!last.isEmpty()) {
      lines.add(last + "\n\\ No newline at end of file");
    }
    return lines;
  }
}
