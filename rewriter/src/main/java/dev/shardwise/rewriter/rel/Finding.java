package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a plan has to say about one place. It becomes a {@code Decision}.
 *
 * @param settings the values that the statement must run with
 * @param wrongAsWritten whether there is evidence that, with no edit, the answer is wrong
 */
public record Finding(
    Site site,
    Strategy strategy,
    Rule rule,
    Reason reason,
    Effect effect,
    Price price,
    Map<Setting, String> settings,
    boolean wrongAsWritten) {

  /** What follows from it. */
  public enum Effect {
    /** The text of the node that carries it changes. */
    EDIT,
    NOTE,
    /** Nothing changes, and the result cannot be shown to be right. */
    DOUBT
  }

  /** The partial queries as written and as planned, on that many shards. */
  public record Price(PartialQueries before, PartialQueries after, int shards) {
    public static final Price NONE = new Price(PartialQueries.ZERO, PartialQueries.ZERO, 0);
  }

  public static Finding edit(Site site, Strategy strategy, Rule rule, Reason reason) {
    return new Finding(site, strategy, rule, reason, Effect.EDIT, Price.NONE, Map.of(), false);
  }

  public static Finding note(Site site, Rule rule, Reason reason) {
    return new Finding(site, Strategy.KEEP, rule, reason, Effect.NOTE, Price.NONE, Map.of(), false);
  }

  public static Finding keep(Site site, Reason reason) {
    return note(site, Rule.RIGHT_AS_WRITTEN, reason);
  }

  public static Finding doubt(Site site, Rule rule, Reason reason) {
    return new Finding(
        site, Strategy.KEEP, rule, reason, Effect.DOUBT, Price.NONE, Map.of(), false);
  }

  /** The answer is known to be wrong, and no edit mends it. */
  public static Finding wrong(Site site, Rule rule, Reason reason) {
    return doubt(site, rule, reason).wrongAsWritten(true);
  }

  public static Finding setting(Site site, Rule rule, Reason reason, Map<Setting, String> values) {
    // Sorted, so that the text is the same in every JVM.
    return new Finding(
        site, Strategy.KEEP, rule, reason, Effect.EDIT, Price.NONE, new TreeMap<>(values), false);
  }

  /** The statement runs with another value, because of the harm that the user's would do. */
  public static Finding cure(Site site, Setting setting, String value, Reason harm) {
    Reason reason = Phrase.RUNS_WITH_SETTING.of(setting, value, harm);
    return setting(site, Rule.UNSAFE_SETTING, reason, Map.of(setting, value));
  }

  public Finding wrongAsWritten(boolean known) {
    return new Finding(site, strategy, rule, reason, effect, price, settings, known);
  }

  public Finding priced(Price other) {
    return new Finding(site, strategy, rule, reason, effect, other, settings, wrongAsWritten);
  }

  public Finding under(Strategy other) {
    return new Finding(site, other, rule, reason, effect, price, settings, wrongAsWritten);
  }

  public Finding by(Rule other) {
    return new Finding(site, strategy, other, reason, effect, price, settings, wrongAsWritten);
  }

  public Finding at(Site other, Reason why) {
    return new Finding(other, strategy, rule, why, effect, price, settings, wrongAsWritten);
  }

  /** Whether it is the choice for an IN or JOIN, and no further remark. */
  public boolean isPriced() {
    return !price.equals(Price.NONE) && !rule.optional();
  }

  public boolean isSafe() {
    return effect != Effect.DOUBT;
  }

  /** Whether the answer is known to be wrong, and stays so. */
  public boolean isWrong() {
    return wrongAsWritten && !isSafe();
  }

  /** Unlike a table that is too large to send, which is a matter of cost. */
  public boolean doubtsRows() {
    return !isSafe() && !rule.optional();
  }

  /** Whether it is more than advice on speed. */
  public boolean isProblem() {
    return !rule.optional() && rule.severity().compareTo(Severity.WARNING) >= 0;
  }
}
