package dev.shardwise.rewriter.edit;

import dev.shardwise.rewriter.Edit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Where each character of an edited text comes from. */
public final class Trace {
  /**
   * A piece that starts at {@code at} of the new text, and stands near {@code place} of the old.
   */
  private record Run(int at, int length, Edit.Piece piece, int place) {}

  private final TreeMap<Integer, Run> runs = new TreeMap<>();
  private int length;

  public Trace(List<Edit> edits, int originalLength) {
    int at = 0;
    for (Edit edit : edits) {
      add(new Edit.Copy(at, edit.start()), at);
      edit.pieces().forEach(piece -> add(piece, edit.start()));
      at = edit.end();
    }
    add(new Edit.Copy(at, originalLength), at);
  }

  private void add(Edit.Piece piece, int place) {
    int size =
        piece instanceof Edit.Copy copy
            ? copy.end() - copy.start()
            : ((Edit.Text) piece).text().length();
    if (size > 0) {
      runs.put(length, new Run(length, size, piece, place));
      length += size;
    }
  }

  /** The offset in the old text of the character at that one, or -1 if it is new. */
  public int origin(int offset) {
    Run run = run(offset);
    return run.piece() instanceof Edit.Copy copy ? copy.start() + offset - run.at() : -1;
  }

  /** The same, but for a new character the place of its edit. */
  public int place(int offset) {
    int origin = origin(offset);
    return origin < 0 ? run(offset).place() : origin;
  }

  /** The edit of the old text that has the effect of this trace's edits, and then of these. */
  public Edit followedBy(List<Edit> later, int originalLength) {
    List<Edit.Piece> pieces = new ArrayList<>();
    for (Run run : new Trace(later, length).runs.values()) {
      if (run.piece() instanceof Edit.Copy copy) {
        addPieces(copy.start(), copy.end(), pieces);
      } else {
        pieces.add(run.piece());
      }
    }
    int start = pieces.get(0) instanceof Edit.Copy first && first.start() == 0 ? first.end() : 0;
    int end =
        pieces.size() > 1
                && pieces.get(pieces.size() - 1) instanceof Edit.Copy last
                && last.end() == originalLength
                && last.start() >= start
            ? last.start()
            : originalLength;
    return new Edit(
        start,
        end,
        pieces.subList(start > 0 ? 1 : 0, pieces.size() - (end < originalLength ? 1 : 0)));
  }

  private void addPieces(int start, int end, List<Edit.Piece> pieces) {
    for (Run run : runs.subMap(run(start).at(), end).values()) {
      int from = Math.max(start, run.at()) - run.at();
      int to = Math.min(end - run.at(), run.length());
      pieces.add(
          run.piece() instanceof Edit.Copy copy
              ? new Edit.Copy(copy.start() + from, copy.start() + to)
              : new Edit.Text(((Edit.Text) run.piece()).text().substring(from, to)));
    }
  }

  private Run run(int offset) {
    return Objects.requireNonNull(runs.floorEntry(offset)).getValue();
  }
}
