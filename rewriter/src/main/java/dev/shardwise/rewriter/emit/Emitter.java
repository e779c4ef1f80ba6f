package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.LookupCall;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Editor;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.StatementPlan;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Unreadable;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import dev.shardwise.rewriter.unparse.ExpressionWriter;
import dev.shardwise.rewriter.unparse.Unparser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the plan of one statement. */
public final class Emitter {
  /**
   * A plan as changes.
   *
   * @param attributions each finding, placed in the statement's own text, with the changes that it
   *     asks for
   */
  public record Emitted(
      List<Change> changes, List<Attribution> attributions, List<PartitionFilter> filters) {}

  /** The conditions by which a read picks the partitions of a table, as a text of their own. */
  public record PartitionFilter(TableName table, String alias, Sql conditions) {}

  /** A finding and its changes. */
  public record Attribution(Finding finding, List<Change> changes) {}

  /** A view or SQL function that is being written out, and where the statement uses it. */
  record Opening(Site site, String name, Map<String, Sql> arguments) {}

  private record Said(Site site, Strategy strategy, Rule rule, Reason reason) {}

  /** How many SELECTs may be written for views and functions, which can double at every level. */
  private static final int MAX_WRITTEN_OUT = 20_000;

  private final Context context;
  final StatementPlan plan;
  final Definitions definitions;
  final SettingsWriter settings;
  private final Map<Said, Attribution> attributions = new LinkedHashMap<>();
  private final Deque<Opening> openings = new ArrayDeque<>(0);
  private final Map<WithItem, Boolean> definedAnew = new HashMap<>(0);
  private @Nullable Set<String> aliasesOfWith;
  private int writtenOut;
  private int copies;
  private int sentAsText;
  private boolean movesSubqueries;

  private Emitter(Context context, StatementPlan plan) {
    this.context = context;
    this.plan = plan;
    this.definitions = new Definitions(plan.root());
    this.settings = new SettingsWriter(context.settings(), plan.root());
  }

  public static Emitted emit(Context context, StatementPlan plan) {
    Emitter emitter = new Emitter(context, plan);
    List<Change> changes = new ArrayList<>();
    Subplan root = plan.root();
    if (root != null) {
      emitter.write(root, changes);
      if (emitter.movesSubqueries) {
        changes.addAll(InSpelling.keepingNumbers(root));
      }
    }
    emitter.claim(plan.findings(), List.of());
    changes.addAll(emitter.settings.changes());
    return new Emitted(
        changes,
        List.copyOf(emitter.attributions.values()),
        Lists.map(plan.assumed().partitions(), emitter::filter));
  }

  /**
   * A condition on one table, over its bare names. The plan then holds only for the literals in it.
   */
  public static String text(Context context, Expression condition) {
    Tokens tokens = context.text().tokens();

    condition.visit(
        part -> {
          if (part instanceof Expression.Literal literal) {
            literal.read();
          }
        });
    Sql sql =
        new Unparser(new Leaves(new Emitter(context, StatementPlan.of(List.of()))))
            .overBareNames(condition.columns())
            .condition(condition);
    return Editor.alone(tokens, sql).edits().get(0).replacement(tokens.sql());
  }

  private PartitionFilter filter(StatementPlan.Partitions read) {
    ExpressionWriter values = new Unparser(new Leaves(this)).over(read.table(), List.of());
    return new PartitionFilter(
        read.name(),
        Objects.requireNonNullElse(read.table().qualifier(), "shardwise"),
        new Sql().joined(" AND ", Lists.map(read.conditions(), values::condition)));
  }

  /** Adds the changes to that query's own text. */
  void write(Subplan query, List<Change> changes) {
    writtenOut += openings.isEmpty() ? 0 : query.blocks().size();
    if (writtenOut > MAX_WRITTEN_OUT) {
      throw new Unreadable(
          0, "its views and functions come to more than " + MAX_WRITTEN_OUT + " SELECTs");
    }
    if (query.isUnparsed()) {
      unparse(query, changes);
    } else {
      query.blocks().forEach(branch -> new SelectWriter(this, branch).write(changes));
    }
  }

  /** Each SELECT is replaced up to its SETTINGS. */
  private void unparse(Subplan query, List<Change> changes) {
    Unparser unparser = new Unparser(new Leaves(this));
    List<BoundSelect> ends = endsOf(query);
    for (int at = 0; at < ends.size(); at++) {
      Block block = query.blocks().get(at);
      BoundSelect select = ends.get(at);
      Span span =
          block.origin() == null
              ? select.query().written().span()
              : new Span(
                  select.written().span().from(), select.written().clauses().settingsPosition());
      List<Change> change = List.of(Change.replace(span, copying(() -> unparser.select(block))));
      changes.addAll(change);
      for (Finding finding : unparser.takeFindings()) {
        claim(
            finding,
            change,
            block.choice().findings().contains(finding)
                ? settings.in(select, finding.settings(), changes)
                : Lists.concat(change, settings.overriding(finding.settings())));
      }
    }
    noteMovedSubquery();
  }

  /** For each of its SELECTs, the user's that it ends with. */
  static List<BoundSelect> endsOf(Subplan query) {
    List<BoundSelect> written = Objects.requireNonNull(query.query()).branches();
    return written.subList(written.size() - query.blocks().size(), written.size());
  }

  /** That query as it is planned, to stand elsewhere. */
  Sql copy(Subplan plan) {
    BoundQuery query = Objects.requireNonNull(plan.query());
    List<Change> inside = new ArrayList<>();
    write(plan, inside);
    return copy(query.text(), query.written().span(), inside);
  }

  /**
   * The arguments of the view that is being written, as the server puts them in these tokens; or
   * the database of a look-up.
   */
  List<Change> changesTo(Text text, Span span) {
    List<Change> changes = ViewWriter.parameters(this, text, span);
    for (Map.Entry<LookupCall, Finding> lookup : plan.lookups().entrySet()) {
      LookupCall call = lookup.getKey();
      if (call.text().equals(text) && call.name().equals(span)) {
        changes =
            List.of(Change.replace(span, Sql.of(Quoting.string(String.valueOf(call.table())))));
        claim(lookup.getValue(), changes, List.of());
      }
    }
    return changes;
  }

  Server server() {
    return context.server();
  }

  Set<String> aliasesOfWith() {
    if (aliasesOfWith == null) {
      aliasesOfWith =
          context
              .bound()
              .withItems()
              .filter(item -> item.value() != null)
              .map(WithItem::name)
              .collect(Collectors.toSet());
    }
    return aliasesOfWith;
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
    Attribution share =
        attributions.computeIfAbsent(
            new Said(placed.site(), placed.strategy(), placed.rule(), placed.reason()),
            unused -> new Attribution(placed, new ArrayList<>(0)));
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
}
