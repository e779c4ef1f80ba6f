package dev.shardwise.lint.source;

import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Parses the Java files that matter: those with SQL in them, those whose constants they use, and
 * those that use theirs. Parsing all would take most of the run.
 */
final class JavaFiles {
  private static final Pattern CLASS_NAME = Pattern.compile("\\b[A-Z]\\w*+");

  private JavaFiles() {}

  private record Parsed(Contents contents, Set<String> foreignNames) {}

  static List<Contents> read(List<SourceFile> files, Problems problems) {
    List<Contents> all = new ArrayList<>();
    Set<SourceFile> waiting = new LinkedHashSet<>(files);
    List<SourceFile> next = files.parallelStream().filter(SqlInStrings::mayBeIn).toList();
    while (!next.isEmpty()) {
      next.forEach(waiting::remove);
      Set<String> needed = new HashSet<>();
      Set<String> exporters = new HashSet<>();
      for (Parsed parsed : problems.readEach(next, JavaFiles::parse)) {
        all.add(parsed.contents);
        parsed.foreignNames.forEach(name -> needed.addAll(Arrays.asList(name.split("\\."))));
        parsed.contents.fragments.stream()
            .filter(JavaFiles::exportsSql)
            .forEach(fragment -> exporters.add(className(fragment.place().file())));
      }
      next =
          waiting.parallelStream()
              .filter(file -> isNeeded(file, needed) || mentions(file, exporters))
              .toList();
    }
    return all;
  }

  private static Parsed parse(SourceFile file) {
    JavaReader reader = new JavaReader(file);
    return new Parsed(reader.contents(), reader.foreignNames());
  }

  private static boolean exportsSql(Contents.Fragment constant) {
    if (!constant.exported()) {
      return false;
    }
    String text = Expansion.first(new Linker(Map.of(), constant.template()).linked()).text().text();
    return text.startsWith("${")
        || SqlInStrings.isStatement(text)
        || SqlInStrings.joinOrSubquery(text) >= 0;
  }

  private static boolean isNeeded(SourceFile file, Set<String> needed) {
    return needed.contains(className(file)) && file.text().contains("String");
  }

  private static boolean mentions(SourceFile file, Set<String> classes) {
    return !classes.isEmpty()
        && CLASS_NAME.matcher(file.text()).results().anyMatch(w -> classes.contains(w.group()));
  }

  private static String className(SourceFile file) {
    return file.name().substring(file.name().lastIndexOf('/') + 1, file.name().lastIndexOf('.'));
  }
}
