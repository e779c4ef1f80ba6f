package dev.shardwise.lint.source;

import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replaces the references of one template by the fragments that they name. */
final class Linker {
  /** Fragments that include each other many times over could grow without bound. */
  private static final int MAX_REFERENCES = 10_000;

  private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^{}]*+)}");

  private final Map<String, List<Contents.Fragment>> fragments;
  private final Set<String> open = new HashSet<>();
  private final Set<String> used = new HashSet<>();
  private final List<Unread> missing = new ArrayList<>();
  private final Template linked;
  private int references;

  Linker(Map<String, List<Contents.Fragment>> fragments, Template template) {
    this.fragments = fragments;
    this.linked = link(template, Map.of());
  }

  Template linked() {
    return linked;
  }

  /** The names of the fragments that went in. */
  Set<String> used() {
    return used;
  }

  List<Unread> missing() {
    return missing;
  }

  private Template link(Template template, Map<String, String> properties) {
    if (template instanceof Template.Sequence sequence) {
      return new Template.Sequence(link(sequence.parts(), properties));
    }
    if (template instanceof Template.Choice choice) {
      return new Template.Choice(
          fill(choice.condition(), properties), link(choice.options(), properties));
    }
    if (template instanceof Template.Trim trim) {
      return new Template.Trim(trim.trimming(), link(trim.body(), properties));
    }
    if (template instanceof Template.Reference reference) {
      return follow(reference, properties);
    }
    MappedText text = ((Template.Text) template).text();
    return properties.isEmpty()
        ? template
        : new Template.Text(text.substitute(PROPERTY, match -> properties.get(match.group(1))));
  }

  private List<Template> link(List<Template> templates, Map<String, String> properties) {
    return templates.stream().map(template -> link(template, properties)).toList();
  }

  private Template follow(Template.Reference reference, Map<String, String> outer) {
    List<String> names = reference.names().stream().map(name -> fill(name, outer)).toList();
    String name = names.stream().filter(fragments::containsKey).findFirst().orElse(null);
    if (name == null) {
      return unknown(reference, "is in none of the files that are linted");
    }
    if (++references > MAX_REFERENCES) {
      return unknown(reference, "is past the limit of " + MAX_REFERENCES + " for one statement");
    }
    if (!open.add(name)) {
      return unknown(reference, "includes itself");
    }
    used.add(name);
    Map<String, String> properties = new HashMap<>(outer);
    reference.properties().forEach((key, value) -> properties.put(key, fill(value, outer)));
    List<Template> options = link(candidates(name, reference.place().file()), properties);
    open.remove(name);
    return options.size() == 1 ? options.get(0) : new Template.Choice("fragment " + name, options);
  }

  /** A name can stand twice: for two databases, or in two modules. The file's own come first. */
  private List<Template> candidates(String name, SourceFile from) {
    List<Contents.Fragment> all = fragments.getOrDefault(name, List.of());
    List<Contents.Fragment> own = all.stream().filter(f -> f.place().file() == from).toList();
    return (own.isEmpty() ? all : own).stream().map(Contents.Fragment::template).toList();
  }

  private Template unknown(Template.Reference reference, String why) {
    if (reference.required()) {
      String id = reference.names().get(reference.names().size() - 1);
      missing.add(new Unread(reference.place(), "The fragment " + id + " " + why + "."));
    }
    return Template.unknown(reference.place());
  }

  private static String fill(String text, Map<String, String> properties) {
    return properties.isEmpty()
        ? text
        : PROPERTY
            .matcher(text)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        properties.getOrDefault(match.group(1), match.group())));
  }
}
