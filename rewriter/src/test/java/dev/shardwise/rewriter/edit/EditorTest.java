package dev.shardwise.rewriter.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.edit.Change.Layer;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import org.junit.jupiter.api.Test;

class EditorTest {
  private static final Tokens TEXT = Tokens.of("a = ? /* kept */ AND b = ?");

  private static Editor edit(Change... changes) {
    return new Editor(TEXT, Editor.inTextOrder(List.of(changes)));
  }

  @Test
  void aLaterLayerGoesOutsideAnEarlierOne() {
    Span a = Span.of(0);
    assertThat(
            edit(
                    Change.before(a, Layer.OPERAND, Sql.of("(")),
                    Change.after(a, Layer.TABLE, Sql.of("]")),
                    Change.after(a, Layer.OPERAND, Sql.of(")")),
                    Change.before(a, Layer.TABLE, Sql.of("[")))
                .text())
        .isEqualTo("[(a)] = ? /* kept */ AND b = ?");
  }

  @Test
  void aCopyHasItsOwnChangesAndItsParameters() {
    Sql copy =
        new Sql()
            .copy(null, new Span(4, 7), List.of(Change.replace(Span.of(4), new Sql().name("c"))));
    Editor editor = edit(Change.before(Span.of(0), Layer.CLAUSE, copy.add(" OR ")));
    assertThat(editor.text()).isEqualTo("`c` = ? OR a = ? /* kept */ AND b = ?");
    assertThat(editor.parameters()).containsExactly(2, 1, 2);
  }

  @Test
  void aCopyOfAnotherTextIsWordsOfOurs() {
    Editor editor =
        edit(
            Change.replace(
                Span.of(0), new Sql().copy(Tokens.of("x + 1"), new Span(0, 3), List.of())));
    assertThat(editor.edits().get(0).pieces()).containsExactly(new Edit.Text("x + 1"));
  }

  @Test
  void aChangeThatIsAskedForTwiceIsMadeOnce() {
    Change one = Change.after(Span.of(0), Layer.WORD, Sql.of(".x"));
    Change twin = Change.after(Span.of(0), Layer.WORD, Sql.of(".x"));
    Editor editor = edit(one, twin);
    assertThat(editor.text()).startsWith("a.x = ");
    assertThat(editor.editsFor(List.of(twin))).isEqualTo(editor.edits());
  }

  @Test
  void aRemovalLeavesTheSpaceThatTheNextChangeNeeds() {
    Change removal = Change.replace(Span.of(3), new Sql());
    assertThat(edit(removal).text()).isEqualTo("a = ? /* kept */ b = ?");
    assertThat(edit(removal, Change.after(Span.of(3), Layer.TABLE, Sql.of(")"))).text())
        .isEqualTo("a = ? /* kept */ ) b = ?");
  }
}
