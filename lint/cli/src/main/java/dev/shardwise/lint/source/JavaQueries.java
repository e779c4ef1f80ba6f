package dev.shardwise.lint.source;

import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the statements out of the linked strings of all Java files. */
final class JavaQueries {
  private final Map<String, List<Contents.Fragment>> fragments;
  private final ScriptSession session;
  private final Contents result = new Contents();
  private final Set<String> usedInStatements = new HashSet<>();
  private final Set<Place> inStatements = new HashSet<>();
  private final List<MappedText> otherStrings = new ArrayList<>();

  private JavaQueries(Map<String, List<Contents.Fragment>> fragments, ScriptSession session) {
    this.fragments = fragments;
    this.session = session;
  }

  static Contents of(
      List<Contents> files, Map<String, List<Contents.Fragment>> fragments, ScriptSession session) {
    JavaQueries queries = new JavaQueries(fragments, session);
    Map<Contents.Fragment, Template> constants = new LinkedHashMap<>();
    List<Template> otherRoots = new ArrayList<>();
    List<Contents.Fragment> pieces = new ArrayList<>();
    for (Contents file : files) {
      for (Contents.Root root : file.roots) {
        queries
            .statement(root.template())
            .ifPresentOrElse(
                t -> queries.add(root.place(), t, root.known(), false),
                () -> otherRoots.add(root.template()));
      }
      for (Contents.Fragment constant : file.fragments) {
        queries
            .statement(constant.template())
            .ifPresentOrElse(t -> constants.put(constant, t), () -> pieces.add(constant));
      }
    }
    // A constant is checked where it is used; by itself too, if code that is not linted may use it.
    constants.forEach(
        (constant, template) -> {
          boolean used = queries.usedInStatements.contains(constant.name());
          if (!used || constant.exported()) {
            queries.add(constant.place(), template, Known.EVERYTHING, used);
          }
        });
    queries.otherStrings.forEach(queries::reportLoosePiece);
    queries.pin(constants.keySet(), pieces, otherRoots);
    return queries.result;
  }

  private void pin(
      Set<Contents.Fragment> statements,
      List<Contents.Fragment> pieces,
      List<Template> otherRoots) {
    JavaPins pins =
        new JavaPins(
            fragments,
            statements.stream().map(Contents.Fragment::name).collect(Collectors.toSet()));
    otherRoots.forEach(pins::usedBy);
    for (Contents.Fragment piece : pieces) {
      if (!usedInStatements.contains(piece.name())) {
        pins.usedBy(piece.template());
      } else if (piece.exported()) {
        pins.exported(piece.template());
      }
    }
    result.pinned.addAll(pins.pinned());
  }

  private void add(Place place, Template template, Known known, boolean mayBeIncomplete) {
    result.queries.add(new Query(place, template, known, session, mayBeIncomplete));
  }

  /** The linked template, if it is SQL. */
  private Optional<Template> statement(Template template) {
    Linker linker = new Linker(fragments, template);
    List<MappedText> texts =
        Expansion.covering(linker.linked()).stream().map(Expansion::text).toList();
    boolean script =
        SqlInStrings.isScript(texts.get(0).text())
            && texts.get(0).text().toUpperCase(Locale.ROOT).contains("FROM");
    if (!script && texts.stream().noneMatch(text -> SqlInStrings.isStatement(text.text()))) {
      otherStrings.addAll(texts);
      return Optional.empty();
    }
    usedInStatements.addAll(linker.used());
    texts.forEach(text -> text.segments().forEach(segment -> inStatements.add(segment.source())));
    return script ? script(texts.get(0)) : Optional.of(linker.linked());
  }

  private Optional<Template> script(MappedText xml) {
    try {
      Linker linker = new Linker(fragments, MapperReader.script(xml, result));
      result.unread.addAll(linker.missing());
      return Optional.of(linker.linked());
    } catch (InputException e) {
      result.unread.add(
          new Unread(xml.place(0, 1), "The script cannot be read: " + e.getMessage()));
      return Optional.empty();
    }
  }

  private void reportLoosePiece(MappedText text) {
    int at = SqlInStrings.joinOrSubquery(text.text());
    if (at >= 0
        && text.segments().stream()
            .filter(segment -> segment.offset() <= at && at < segment.offset() + segment.length())
            .noneMatch(segment -> inStatements.contains(segment.source()))) {
      result.unread.add(
          new Unread(
              text.place(at, at + 2),
              "This is part of a statement that is put together at run time, so it is not checked."));
    }
  }
}
