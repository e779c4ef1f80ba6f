package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.RawFile;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The statements of a set of files, which may share fragments and constants.
 *
 * @param pinned text that has other uses too, so that no fix may change it
 */
public record Sources(
    List<Query> queries, List<Directive> directives, List<Unread> unread, List<MappedText> pinned) {
  /** The endings of the files that are looked for in a folder. */
  public static final List<String> EXTENSIONS =
      List.of(
          ".sql",
          ".sql.j2",
          ".sql.jinja",
          ".sql.jinja2",
          ".sql.tmpl",
          ".sql.gotmpl",
          ".xml",
          ".java");

  /** False for XML that is not a mapper. */
  public static boolean accepts(RawFile file) {
    return !file.hasExtension(".xml") || MapperReader.isMapper(file);
  }

  /** Whether that SQL file is a Jinja or Go template, or has YAML front matter. */
  public static boolean isTemplate(SourceFile file) {
    return TemplateReader.accepts(file);
  }

  /** A file that is neither XML nor Java is read as SQL. */
  public static Sources of(List<SourceFile> files, Placeholders placeholders, Problems problems) {
    ScriptSession start = ScriptSession.start(placeholders);
    List<Contents> java =
        JavaFiles.read(files.stream().filter(f -> f.hasExtension(".java")).toList(), problems);
    List<Contents> all =
        new ArrayList<>(
            problems.readEach(
                files.stream().filter(file -> !file.hasExtension(".java")).toList(),
                file ->
                    file.hasExtension(".xml")
                        ? MapperReader.read(file)
                        : TemplateReader.accepts(file)
                            ? TemplateReader.read(file, placeholders)
                            : new SqlScript(file).contents(start)));
    Map<String, List<Contents.Fragment>> fragments =
        Stream.concat(all.stream(), java.stream())
            .flatMap(contents -> contents.fragments.stream())
            .collect(Collectors.groupingBy(Contents.Fragment::name));
    all.forEach(contents -> linkStatements(contents, fragments, start));
    all.addAll(java);
    all.add(JavaQueries.of(java, fragments, start));
    return new Sources(
        all.stream().flatMap(contents -> contents.queries.stream()).toList(),
        all.stream().flatMap(contents -> contents.directives.stream()).toList(),
        all.stream().flatMap(contents -> contents.unread.stream()).toList(),
        all.stream().flatMap(contents -> contents.pinned.stream()).toList());
  }

  private static void linkStatements(
      Contents mapper, Map<String, List<Contents.Fragment>> fragments, ScriptSession start) {
    for (Contents.Root root : mapper.roots) {
      Linker linker = new Linker(fragments, root.template());
      mapper.unread.addAll(linker.missing());
      mapper.queries.add(new Query(root.place(), linker.linked(), root.known(), start, false));
    }
  }
}
