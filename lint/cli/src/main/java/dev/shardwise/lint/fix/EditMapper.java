package dev.shardwise.lint.fix;

import static java.util.Objects.requireNonNull;

import dev.shardwise.lint.source.Masks;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.Segment;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the edits for one variant into replacements in the source. */
public final class EditMapper {
  private final MappedText text;
  private final Masks masks;
  private final List<Replacement> replacements = new ArrayList<>();

  private EditMapper(Variant variant) {
    this.text = variant.text();
    this.masks = variant.masks();
  }

  /** Empty when some edit does not fall in static text, or would copy or move a {@code ?}. */
  static Optional<List<Replacement>> map(Variant variant, Plan plan) {
    if (movesPositionalParameter(variant, plan)) {
      return Optional.empty();
    }
    EditMapper mapper = new EditMapper(variant);
    return changes(variant, plan).stream().allMatch(mapper::map)
        ? Optional.of(mapper.replacements)
        : Optional.empty();
  }

  /** The rewritten statement, with its placeholders as the user wrote them. */
  public static String rewritten(Variant variant, Plan plan) {
    String written = variant.text().text();
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (Edit change : changes(variant, plan)) {
      sql.append(written, done, change.start()).append(change.replacement(written));
      done = change.end();
    }
    String rewritten = sql.append(written, done, written.length()).toString().strip();
    return movesPositionalParameter(variant, plan)
        ? "/* binds your parameters in the order " + plan.parameters() + " */ " + rewritten
        : rewritten;
  }

  private static boolean movesPositionalParameter(Variant variant, Plan plan) {
    return !plan.parameters().isEmpty() && variant.masks().hasPositionalParameter();
  }

  /** The edits, cut so that text which they copy to where it already stands is left alone. */
  private static List<Edit> changes(Variant variant, Plan plan) {
    List<Edit> changes = new ArrayList<>();
    for (Edit edit : plan.edits()) {
      int from = variant.written(edit.start());
      int end = variant.written(edit.end());
      List<Edit.Piece> pieces = new ArrayList<>();
      for (Edit.Piece piece : edit.pieces()) {
        if (piece instanceof Edit.Copy masked) {
          Edit.Copy copy =
              new Edit.Copy(variant.written(masked.start()), variant.written(masked.end()));
          if (copy.start() >= from && copy.end() <= end) {
            append(changes, new Edit(from, copy.start(), pieces));
            pieces.clear();
            from = copy.end();
          } else {
            pieces.add(copy);
          }
        } else {
          pieces.add(piece);
        }
      }
      append(changes, new Edit(from, end, pieces));
    }
    return changes;
  }

  /** Edits that touch become one, which keeps their order. */
  private static void append(List<Edit> changes, Edit edit) {
    if (!changes.isEmpty() && changes.get(changes.size() - 1).end() == edit.start()) {
      Edit last = changes.remove(changes.size() - 1);
      changes.add(
          new Edit(
              last.start(),
              edit.end(),
              Stream.concat(last.pieces().stream(), edit.pieces().stream()).toList()));
    } else if (edit.start() < edit.end() || !edit.pieces().isEmpty()) {
      changes.add(edit);
    }
  }

  private boolean map(Edit edit) {
    boolean copiesStaticText =
        edit.pieces().stream()
            .allMatch(p -> !(p instanceof Edit.Copy copy) || isStatic(copy.start(), copy.end()));
    if (!copiesStaticText || !isStatic(edit.start(), edit.end())) {
      return false;
    }
    String newText = edit.replacement(text.text());
    if (edit.start() == edit.end()) {
      return insert(edit.start(), newText);
    }
    for (Segment segment : text.segments(edit.start(), edit.end())) {
      add(segment, segment.source(), segment.offset() == edit.start() ? newText : "");
    }
    return true;
  }

  /** Goes with the word that it touches: {@code GLOBAL } with JOIN, and an alias with its table. */
  private boolean insert(int at, String newText) {
    boolean touchesPrevious = at > 0 && !Character.isWhitespace(text.text().charAt(at - 1));
    boolean hasPrevious = at > 0 && isStatic(at - 1, at);
    boolean hasNext = at < text.length() && isStatic(at, at + 1);
    if (hasPrevious && (touchesPrevious || !hasNext)) {
      Segment previous = text.segments(at - 1, at).get(0);
      add(previous, Place.at(previous.source().file(), previous.source().end()), newText);
    } else if (hasNext) {
      Segment next = text.segments(at, at + 1).get(0);
      add(next, Place.at(next.source().file(), next.source().start()), newText);
    }
    return hasPrevious || hasNext;
  }

  private void add(Segment segment, Place place, String newText) {
    replacements.add(
        new Replacement(
            place, requireNonNull(segment.escaping()).apply(newText), segment.source()));
  }

  private boolean isStatic(int from, int to) {
    return from == to
        || (!masks.isSpliced(from, to)
            && text.segments(from, to).stream().noneMatch(Segment::added));
  }
}
