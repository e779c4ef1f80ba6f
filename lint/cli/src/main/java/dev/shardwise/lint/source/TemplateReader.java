package dev.shardwise.lint.source;

import dev.shardwise.lint.template.FrontMatter;
import dev.shardwise.lint.template.Tag;
import dev.shardwise.lint.template.TagScanner;
import dev.shardwise.lint.template.TemplateException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.text.Hints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a script that is a Jinja or Go template, as it is saved. */
final class TemplateReader {
  private final SourceFile file;
  private final ScriptSession start;
  private final Contents contents = new Contents();

  private TemplateReader(SourceFile file, ScriptSession start) {
    this.file = file;
    this.start = start;
  }

  static boolean accepts(SourceFile file) {
    return FrontMatter.end(file.text(), file.firstOffset()) > file.firstOffset()
        || TagScanner.isTemplate(file.text().replace('\r', '\n'));
  }

  static Contents read(SourceFile file, Placeholders placeholders) {
    int from = FrontMatter.end(file.text(), file.firstOffset());
    try {
      List<Tag> tags = TagScanner.scan(file.text(), from);
      TemplateReader reader =
          new TemplateReader(file, ScriptSession.start(placeholders.inTemplate(file, tags)));
      reader.readPart(from, file.text().length(), tags, false);
      return reader.contents;
    } catch (TemplateException e) {
      Contents contents = new Contents();
      contents.unread.add(
          new Unread(new Place(file, e.offset(), e.offset() + 2), String.valueOf(e.getMessage())));
      return contents;
    }
  }

  /** The file, or the body of a definition, which may be any piece of a statement. */
  private void readPart(int from, int to, List<Tag> all, boolean isDefinition) {
    List<Tag> tags = withoutDefinitions(all);
    SqlScript script = new SqlScript(file, blanked(from, to, tags), from);
    contents.directives.addAll(script.directives());
    if (!isDefinition) {
      contents.unread.addAll(script.unread());
    }
    List<Place> statements = script.statements();
    ScriptSession session = start;
    int first = 0;
    for (int at = 0; at < statements.size(); at++) {
      Place statement = statements.get(at);
      int next = at + 1 < statements.size() ? statements.get(at + 1).start() : to;
      int last = firstAtOrAfter(next, tags, first);
      Query query =
          branches(statement, tags.subList(first, last))
              .finish(isDefinition ? Known.TABLES : Known.EVERYTHING, session, isDefinition);
      contents.queries.add(query);
      int after = firstAtOrAfter(statement.end(), tags, first);
      addDirectives(statement, tags.subList(first, next == to ? last : after));
      session = session.after(MappedText.of(statement).text());
      first = after;
    }
  }

  /** Each becomes one tag that writes nothing, and its body is read by itself. */
  private List<Tag> withoutDefinitions(List<Tag> all) {
    List<Tag> tags = new ArrayList<>();
    for (int at = 0; at < all.size(); at++) {
      Tag tag = all.get(at);
      if (tag.kind() == Tag.Kind.DEFINITION) {
        int opener = at;
        for (int depth = 1; depth > 0; ) {
          Tag.Kind kind = all.get(++at).kind();
          depth += kind.opens() ? 1 : kind == Tag.Kind.END ? -1 : 0;
        }
        readPart(tag.end(), all.get(at).start(), all.subList(opener + 1, at), true);
        tag = new Tag(tag.start(), all.get(at).end(), Tag.Kind.SILENT, "");
      }
      tags.add(tag);
    }
    return tags;
  }

  /** A text of the same length, in which no tag has a quote or a semicolon. */
  private String blanked(int from, int to, List<Tag> tags) {
    char[] text = file.text().substring(from, to).toCharArray();
    for (Tag tag : tags) {
      char filler = tag.kind() == Tag.Kind.EXPRESSION ? '_' : ' ';
      Arrays.fill(text, tag.start() - from, tag.end() - from, filler);
    }
    return new String(text);
  }

  /** Expressions stay in the text, where they are placeholders. */
  private Branches branches(Place statement, List<Tag> tags) {
    Branches branches = new Branches(statement);
    int done = statement.start();
    for (Tag tag : tags) {
      if (tag.kind() != Tag.Kind.EXPRESSION) {
        addText(branches, done, Math.min(tag.start(), statement.end()));
        branches.add(tag);
        done = Math.max(done, tag.end());
      }
    }
    addText(branches, done, statement.end());
    return branches;
  }

  private void addText(Branches branches, int from, int to) {
    if (from < to) {
      branches.add(new Template.Text(MappedText.of(new Place(file, from, to))));
    }
  }

  private void addDirectives(Place statement, List<Tag> tags) {
    for (Tag tag : tags) {
      String hint =
          tag.kind() == Tag.Kind.COMMENT
              ? Hints.in(tag.argument(), 0, tag.argument().length())
              : null;
      if (hint != null) {
        contents.directives.add(
            new Directive(new Place(file, tag.start(), tag.end()), statement, hint));
      }
    }
  }

  private static int firstAtOrAfter(int offset, List<Tag> tags, int from) {
    int at = from;
    while (at < tags.size() && tags.get(at).start() < offset) {
      at++;
    }
    return at;
  }
}
