package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Assumptions;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.Edit;
import dev.shardwise.rewriter.Plan;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Tokens;
import java.util.List;
import java.util.Optional;

/** A plan of which only the word GLOBAL is written. */
record GlobalOnlyPlan(String sql, List<Decision> decisions, List<Edit> edits) implements Plan {

  /** Empty if the plan does more than add GLOBAL, and that database before table names. */
  static Optional<Plan> of(Plan plan, String original, String database) {
    String qualifier = Quoting.name(database) + ".";
    if (!plan.edits().stream().allMatch(edit -> isGlobal(edit) || inserts(edit, qualifier))) {
      return Optional.empty();
    }
    List<Edit> edits = plan.edits().stream().filter(GlobalOnlyPlan::isGlobal).toList();
    StringBuilder sql = new StringBuilder();
    int done = 0;
    for (Edit edit : edits) {
      sql.append(original, done, edit.start()).append(edit.replacement(original));
      done = edit.end();
    }
    sql.append(original, done, original.length());
    return Optional.of(new GlobalOnlyPlan(sql.toString(), plan.decisions(), edits));
  }

  static boolean isGlobal(Edit edit) {
    return inserts(edit, "GLOBAL");
  }

  private static boolean inserts(Edit edit, String word) {
    return edit.start() == edit.end()
        && edit.pieces().stream().allMatch(Edit.Text.class::isInstance)
        && edit.replacement("").strip().equals(word);
  }

  @Override
  public List<Integer> parameters() {
    return List.of();
  }

  @Override
  public Optional<Plan> reuseFor(Tokens sameShape) {
    return Optional.empty();
  }

  @Override
  public Assumptions assumptions() {
    return Assumptions.NONE;
  }

  @Override
  public Optional<String> alternative() {
    return Optional.empty();
  }
}
