package dev.shardwise.lint.fix;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.List;

/** A change to a file, as {@code git apply} and {@code patch -p1} read it. */
public final class UnifiedDiff {
  private static final int CONTEXT_LINES = 3;

  private UnifiedDiff() {}

  public static String of(SourceFile file, String newText) {
    List<String> before = lines(file.text());
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            "a/" + file.name(),
            "b/" + file.name(),
            before,
            DiffUtils.diff(before, lines(newText)),
            CONTEXT_LINES);
    return String.join("\n", diff) + "\n";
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
