package dev.shardwise.rewriter.edit;

import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.edit.Change.Side;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies changes to one text. Every character that no change touches stays as it is. */
public final class Editor {
  @SuppressWarnings("EnumOrdinal") // Layers are declared from the innermost to the outermost.
  private static final Comparator<Change> TEXT_ORDER =
      Comparator.<Change>comparingInt(change -> change.span().from())
          .thenComparing(change -> change.side() == Side.AFTER)
          .thenComparing(Editor::outermostAtTheEdges)
          .thenComparing(Change::side);

  /** Text that is written out can double at every level, so it has a limit of its own. */
  private static final int MAX_PIECES = 2_000_000;

  private final Tokens tokens;
  private final String original;
  private final List<Edit> edits = new ArrayList<>();
  private final IdentityHashMap<Change, Integer> carriers = new IdentityHashMap<>(4);
  private int pieceCount;

  /** Takes changes in the order that {@link #inTextOrder} gives. */
  public Editor(Tokens tokens, List<Change> changes) {
    this.tokens = tokens;
    this.original = tokens.sql();
    Change previous = null;
    for (int at = 0; at < changes.size(); at++) {
      Change change = changes.get(at);
      if (swallows(previous, change) || repeats(changes, at)) {
        carriers.put(change, edits.size() - 1);
      } else {
        List<Edit.Piece> pieces = new ArrayList<>(2);
        write(null, change, previous, pieces);
        previous = change;
        edits.add(new Edit(start(tokens, change), end(tokens, changes, at), pieces));
      }
    }
  }

  /** Gives that text, which may copy from the statement, in the place of all of it. */
  public static Editor alone(Tokens tokens, Sql sql) {
    return new Editor(tokens, List.of(Change.replace(new Span(0, tokens.size()), sql)));
  }

  /** Two parts of a plan may ask for the very same change. */
  private static boolean repeats(List<Change> changes, int index) {
    Change change = changes.get(index);
    for (int at = index - 1;
        at >= 0 && changes.get(at).span().from() == change.span().from();
        at--) {
      if (changes.get(at).equals(change)) {
        return true;
      }
    }
    return false;
  }

  private static int outermostAtTheEdges(Change one, Change other) {
    int inwards = other.layer().compareTo(one.layer());
    return one.side() == Side.AFTER ? -inwards : inwards;
  }

  public static List<Change> inTextOrder(Collection<Change> changes) {
    return changes.isEmpty() ? List.of() : changes.stream().sorted(TEXT_ORDER).toList();
  }

  public List<Edit> edits() {
    return edits;
  }

  /** The edits that carry these changes. */
  public List<Edit> editsFor(List<Change> some) {
    return some.isEmpty()
        ? List.of()
        : some.stream()
            .map(carriers::get)
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .map(edits::get)
            .toList();
  }

  public String text() {
    if (edits.isEmpty()) {
      return original;
    }
    StringBuilder out = new StringBuilder(original.length() + 32 * edits.size());
    int at = 0;
    for (Edit edit : edits) {
      out.append(original, at, edit.start()).append(edit.replacement(original));
      at = edit.end();
    }
    return out.append(original, at, original.length()).toString();
  }

  /** For each {@code ?} of the new text, its number in the old; empty if they are as they were. */
  public List<Integer> parameters() {
    int[] offsets = parameterOffsets();
    List<Integer> order = parameters(offsets);
    boolean unchanged =
        order.size() == offsets.length
            && IntStream.range(0, offsets.length).allMatch(i -> order.get(i) == i + 1);
    return unchanged ? List.of() : order;
  }

  /** The same, also if they are as they were. */
  public List<Integer> allParameters() {
    return parameters(parameterOffsets());
  }

  /** Whether each {@code ?} of the old text has a place for its value. */
  public boolean placesEveryParameter() {
    return new HashSet<>(allParameters()).size() == parameterOffsets().length;
  }

  private int[] parameterOffsets() {
    return IntStream.range(0, tokens.size())
        .filter(token -> tokens.kind(token) == TokenKind.QUESTION_MARK)
        .map(tokens::start)
        .toArray();
  }

  private List<Integer> parameters(int[] offsets) {
    List<Integer> order = new ArrayList<>();
    int at = 0;
    for (Edit edit : edits) {
      addParameters(offsets, at, edit.start(), order);
      for (Edit.Piece piece : edit.pieces()) {
        if (piece instanceof Edit.Copy copy) {
          addParameters(offsets, copy.start(), copy.end(), order);
        }
      }
      at = edit.end();
    }
    addParameters(offsets, at, original.length(), order);
    return List.copyOf(order);
  }

  private static void addParameters(int[] offsets, int start, int end, List<Integer> order) {
    int found = Arrays.binarySearch(offsets, start);
    for (int i = found < 0 ? -found - 1 : found; i < offsets.length && offsets[i] < end; i++) {
      order.add(i + 1);
    }
  }

  private static boolean swallows(@Nullable Change outer, Change inner) {
    return outer != null
        && outer.side() == Side.INSTEAD
        && inner.liesIn(outer.span(), outer.layer());
  }

  /** {@code source} is the text that the change is to: null for the statement. */
  private void write(
      @Nullable Tokens source, Change change, @Nullable Change previous, List<Edit.Piece> pieces) {
    Tokens text = source == null ? tokens : source;
    carriers.put(change, edits.size());
    if (!change.opening().isEmpty()) {
      addWords(change.leadAfter(previous), pieces);
    }
    List<Sql.Part> parts = change.sql().parts();
    pieceCount += parts.size();
    if (pieceCount > MAX_PIECES) {
      throw new Unreadable(0, "its aliases, views and functions are too long to be written out");
    }
    // As in x=ANY(...), where the text had no need of a space.
    int before = start(text, change) - 1;
    boolean afterOperand = touchesWord(text, before) || text.sql().startsWith(")", before);
    if (change.side() != Side.AFTER && afterOperand && !parts.isEmpty()) {
      addWords(" ", pieces);
    }
    for (Sql.Part part : parts) {
      if (part instanceof Sql.Copied copied) {
        copy(copied, pieces);
      } else {
        addWords(((Sql.Words) part).text(), pieces);
      }
    }
    if (change.side() != Side.BEFORE && touchesWord(text, end(text, change)) && !parts.isEmpty()) {
      addWords(" ", pieces);
    }
  }

  private static void addWords(String words, List<Edit.Piece> pieces) {
    int last = pieces.size() - 1;
    if (last >= 0 && pieces.get(last) instanceof Edit.Text before) {
      pieces.set(last, new Edit.Text(before.text() + words));
    } else {
      pieces.add(new Edit.Text(words));
    }
  }

  private static boolean touchesWord(Tokens text, int offset) {
    if (offset < 0 || offset >= text.sql().length()) {
      return false;
    }
    char c = text.sql().charAt(offset);
    return Character.isLetterOrDigit(c) || "_$`\"'?".indexOf(c) >= 0;
  }

  private void copy(Sql.Copied copied, List<Edit.Piece> pieces) {
    Tokens text = copied.source() == null ? tokens : copied.source();
    List<Change> changes = copied.changes();
    int from = text.start(copied.span().from());
    Change previous = null;
    for (int at = 0; at < changes.size(); at++) {
      Change change = changes.get(at);
      if (swallows(previous, change) || repeats(changes, at)) {
        carriers.put(change, edits.size());
      } else {
        addCopy(copied.source(), from, start(text, change), pieces);
        write(copied.source(), change, previous, pieces);
        previous = change;
        from = Math.min(end(text, changes, at), text.end(copied.span().to() - 1));
      }
    }
    addCopy(copied.source(), from, text.end(copied.span().to() - 1), pieces);
  }

  private static void addCopy(
      @Nullable Tokens source, int start, int end, List<Edit.Piece> pieces) {
    if (start < end) {
      pieces.add(
          source == null
              ? new Edit.Copy(start, end)
              : new Edit.Text(source.sql().substring(start, end)));
    }
  }

  private static int start(Tokens text, Change change) {
    int first = change.span().from();
    return change.side() == Side.AFTER ? text.end(first) : text.start(first);
  }

  private static int end(Tokens text, Change change) {
    return change.side() == Side.BEFORE ? start(text, change) : text.end(change.span().to() - 1);
  }

  /** A removal takes the space after it along, unless the text on either side needs that. */
  private static int end(Tokens text, List<Change> changes, int index) {
    Change change = changes.get(index);
    int end = end(text, change);
    if (!change.sql().parts().isEmpty()
        || !text.sql().startsWith(" ", end)
        || !text.sql().startsWith(" ", start(text, change) - 1)) {
      return end;
    }
    int next = index + 1;
    while (next < changes.size() && swallows(change, changes.get(next))) {
      next++;
    }
    return next < changes.size() && start(text, changes.get(next)) <= end ? end : end + 1;
  }
}
