package dev.shardwise.lint.source;

import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A statement in the user's source, with all the texts that it can have at run time. */
public final class Query {
  /** With more texts than this, a sample is checked that holds every branch. */
  private static final int MAX_CHECKED = 16;

  /** With more texts than this, a fix cannot be tried on each. */
  private static final int MAX_TRIED = 1024;

  private final Place place;
  private final Template template;
  private final Known known;
  private final ScriptSession session;
  private final boolean mayBeIncomplete;

  Query(
      Place place, Template template, Known known, ScriptSession session, boolean mayBeIncomplete) {
    this.place = place;
    this.template = template;
    this.known = known;
    this.session = session;
    this.mayBeIncomplete = mayBeIncomplete;
  }

  public Place place() {
    return place;
  }

  /** What the code around the statement leaves known; its placeholders may leave less. */
  public Known known() {
    return known;
  }

  /** The session after the USE and SET statements that come before this one. */
  public Session session(Session initial) {
    return session.applyTo(initial);
  }

  /** Whether a USE before it spells out the database of its unqualified names. */
  public boolean followsUse() {
    return session.databaseIsSpelledOut();
  }

  /** Whether other queries are built from this one, so that it need not be whole by itself. */
  public boolean mayBeIncomplete() {
    return mayBeIncomplete;
  }

  /** False when all of the text is in one place that no other statement or branch reads. */
  public boolean mayShareText() {
    return session.placeholders().areOfTemplate()
        || place.file().hasExtension(".xml")
        || place.file().hasExtension(".java");
  }

  /**
   * Texts that hold each branch at least once.
   *
   * @param complete whether the query has no other text
   */
  public record Samples(List<Variant> variants, boolean complete) {}

  public Samples samples() {
    Optional<List<Expansion>> all = Expansion.all(template, MAX_CHECKED);
    return new Samples(
        variants(all.orElseGet(() -> Expansion.covering(template))), all.isPresent());
  }

  /** Every text, unless there are too many. */
  public Optional<List<Variant>> everyVariant() {
    return Expansion.all(template, MAX_TRIED).map(this::variants);
  }

  private List<Variant> variants(List<Expansion> expansions) {
    Placeholders placeholders =
        place.file().hasExtension(".java")
            ? session.placeholders().inJava()
            : session.placeholders();
    List<Variant> variants = new ArrayList<>();
    for (Expansion expansion : expansions) {
      Variant variant = Variant.of(expansion, placeholders);
      if (!variant.text().text().isBlank()) {
        variants.add(variant);
      }
    }
    return variants;
  }
}
