package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.relation.Assumed;
import dev.shardwise.rewriter.relation.Finding;
import dev.shardwise.rewriter.relation.Pipeline;
import dev.shardwise.rewriter.relation.QueryPlan;
import dev.shardwise.rewriter.relation.Site;
import dev.shardwise.rewriter.relation.StatementPlan;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the plan of one statement. */
public final class Emitter {
  /**
   * A plan as changes.
   *
   * @param shares each finding, placed in the statement's own text, with the changes that it asks
   *     for
   */
  public record Emitted(List<Change> changes, List<Share> shares, List<Filter> filters) {}

  /** The conditions by which a read picks the partitions of a table, as a text of their own. */
  public record Filter(TableName table, String alias, Sql conditions) {}

  /** A finding and its changes. */
  public record Share(Finding finding, List<Change> changes) {}

  /** A view or SQL function that is being written out, and where the statement uses it. */
  record Opening(Site site, String name, Map<String, Sql> arguments) {}

  private record Said(Site site, Strategy strategy, Rule rule, Reason reason) {}

  /** How many SELECTs may be written for views and functions, which can double at every level. */
  private static final int MAX_WRITTEN_OUT = 20_000;

  final StatementPlan plan;
  final Definitions definitions;
  final SettingsWriter settings;
  private final Map<Said, Share> shares = new LinkedHashMap<>();
  private final Deque<Opening> openings = new ArrayDeque<>(0);
  private final Map<WithItem, Boolean> definedAnew = new HashMap<>(0);
  private int writtenOut;
  private int copies;
  private int sentAsText;
  private boolean movesSubqueries;

  private Emitter(StatementPlan plan, Settings settings) {
    this.plan = plan;
    this.definitions = new Definitions(plan.root());
    this.settings = new SettingsWriter(settings, plan.root());
  }

  public static Emitted emit(StatementPlan plan, Settings settings) {
    Emitter emitter = new Emitter(plan, settings);
    List<Change> changes = new ArrayList<>();
    QueryPlan root = plan.root();
    if (root != null) {
      emitter.write(root, changes);
      if (emitter.movesSubqueries) {
        changes.addAll(InSpelling.keepingNumbers(root.query()));
      }
    }
    emitter.claim(plan.findings(), List.of());
    changes.addAll(emitter.settings.changes());
    List<Share> shares = List.copyOf(emitter.shares.values());
    return new Emitted(
        changes, shares, plan.assumed().partitions().stream().map(emitter::filter).toList());
  }

  private Filter filter(Assumed.Filters read) {
    ScalarWriter moved = ScalarWriter.inPlace(this, read.select()).into(read.table());
    List<Sql> conditions =
        read.conditions().stream().map(moved::copy).map(Emitter::bracketed).toList();
    return new Filter(
        read.name(),
        Objects.requireNonNull(read.table().qualifier()),
        new Sql().joined(" AND ", conditions));
  }

  /** Adds the changes to that query's own text. */
  void write(QueryPlan query, List<Change> changes) {
    for (Pipeline branch : query.branches()) {
      if (!openings.isEmpty() && ++writtenOut > MAX_WRITTEN_OUT) {
        throw new Unreadable(
            0, "its views and functions come to more than " + MAX_WRITTEN_OUT + " SELECTs");
      }
      new SelectWriter(this, branch).write(changes);
    }
  }

  /** Reports the findings. Those that ask for an edit get these changes, and their settings. */
  void claim(List<Finding> findings, List<Change> changes) {
    for (Finding finding : findings) {
      claim(finding, changes, settings.throughout(finding.settings()));
    }
  }

  void claim(Finding finding, List<Change> changes, List<Change> ofSettings) {
    Opening outermost = openings.peekLast();
    if (outermost != null && finding.rule() == Rule.RIGHT_AS_WRITTEN) {
      return;
    }
    Finding placed =
        outermost == null
            ? finding
            : finding.at(
                outermost.site(),
                Phrase.INSIDE_DEFINITION.of(
                    outermost.name(), finding.site().subject(), finding.reason()));
    Share share =
        shares.computeIfAbsent(
            new Said(placed.site(), placed.strategy(), placed.rule(), placed.reason()),
            unused -> new Share(placed, new ArrayList<>(0)));
    if (finding.effect() == Finding.Effect.EDIT) {
      share.changes().addAll(finding.settings().isEmpty() ? changes : ofSettings);
    }
  }

  /** Writes part of a definition. */
  <T> T inside(Opening opening, Supplier<T> writing) {
    openings.push(opening);
    T written = writing.get();
    openings.pop();
    return written;
  }

  /** Writes text that will stand elsewhere, where a CTE may hide the name of a table. */
  <T> T copying(Supplier<T> writing) {
    copies++;
    T written = writing.get();
    copies--;
    return written;
  }

  /** Writes text that the shards get as it is, without the WITH around it. */
  <T> T sendingAsText(Supplier<T> writing) {
    sentAsText++;
    T written = copying(writing);
    sentAsText--;
    return written;
  }

  boolean isInView() {
    return sentAsText > 0;
  }

  /** Whether a table must be named with its database, wherever it stands. */
  boolean needsDatabases(Text text) {
    return copies > 0 || !text.own();
  }

  /** The value of a parameter of the view that is being written, or null. */
  @Nullable Sql argument(String parameter) {
    Opening innermost = openings.peek();
    return innermost == null ? null : innermost.arguments().get(parameter);
  }

  /** Whether each SELECT that inherits this alias gets a definition of its own. */
  boolean definesAnew(WithItem alias) {
    Boolean known = definedAnew.get(alias);
    if (known == null) {
      // An alias may be asked about while its own value is being written.
      definedAnew.put(alias, false);
      known = WithWriter.needsOwnDefinitions(this, alias);
      definedAnew.put(alias, known);
    }
    return known;
  }

  /** The server counts subqueries for its labels. */
  void noteMovedSubquery() {
    movesSubqueries = true;
  }

  static Sql copy(Text text, Span span, List<Change> changes) {
    return new Sql().copy(text.own() ? null : text.tokens(), span, changes);
  }

  static Sql bracketed(Sql sql) {
    return Sql.of("(").add(sql).add(")");
  }
}
