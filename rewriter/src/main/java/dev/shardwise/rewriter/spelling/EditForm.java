package dev.shardwise.rewriter.spelling;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.bind.InputColumn;
import dev.shardwise.rewriter.bind.Naming;
import dev.shardwise.rewriter.bind.Referent;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Substitute;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.context.Result;
import dev.shardwise.rewriter.dialect.Fault.Step;
import dev.shardwise.rewriter.dialect.Server;
import dev.shardwise.rewriter.hazard.Hazards;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Choice.Option;
import dev.shardwise.rewriter.rel.ColumnId;
import dev.shardwise.rewriter.rel.Expression;
import dev.shardwise.rewriter.rel.JoinedAliases;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Summary;
import dev.shardwise.rewriter.rel.Template;
import dev.shardwise.rewriter.rel.Wrappers;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import dev.shardwise.rewriter.text.OwnNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What edits to the user's text can express. Each question is answered with yes for a SELECT that
 * the unparser writes.
 */
public record EditForm(Context context, Block block) {
  /** The plan with its names spelled. */
  public Result<Block, Reason> complete() {
    BoundSelect select = block.written();
    Map<Input, Substitute> substitutes = select == null ? Map.of() : substitutes(select);
    if (select == null || (substitutes.isEmpty() && !block.isReordered())) {
      return Result.yes(block);
    }
    for (int position = 0; position < block.tables().size(); position++) {
      Rel table = block.tables().get(position);
      if (!block.runsOnShards()
          && Block.wrappers(table).isEmpty()
          && !select.namesakes(input(block.source(position))).isEmpty()) {
        return new EditForm(context, block.withTable(position, Wrappers.around(table))).complete();
      }
      Reason against = Block.wrappers(table).isEmpty() ? null : againstWrapping(select, position);
      if (against != null) {
        return Result.no(against);
      }
    }
    List<Input> order = Lists.map(block.sources(), EditForm::input);
    Naming naming = Naming.of(select, order, substitutes);
    if (naming == null) {
      return Result.no(
          Phrase.NAMES_WOULD_CHANGE.of(
              substitutes.keySet().stream().map(table -> table.relation().label()).toList()));
    }
    return Result.yes(shielded().with(block.root().origin().spelled(naming)));
  }

  /**
   * Keeps the aliases of WITH out of the subqueries around its tables, where they would hide a
   * column.
   */
  private Block shielded() {
    if (new Hazards(context, block.logical()).of(Step.INHERIT_WITH) == null) {
      return block;
    }
    Block shielded = block.with(block.choice().with(Option.SHIELDED));
    for (int position = 0; position < block.tables().size(); position++) {
      Rel table = block.tables().get(position);
      // Of a table, unlike a subquery, only the columns that are read take an alias's place.
      boolean isTable =
          !(block.source(position) instanceof Rel.Derived derived) || derived.isView();
      if (!Block.wrappers(table).isEmpty()) {
        shielded =
            shielded.withTable(
                position,
                Wrappers.behindBarrier(
                    isTable
                        ? Wrappers.innermost(table, choice -> choice.with(Option.AS_VIEW))
                        : table));
      }
    }
    return shielded;
  }

  public static Input input(Rel.Source source) {
    return Objects.requireNonNull(source.subject().input());
  }

  /** What the plan puts in the place of each table that it changes. */
  private Map<Input, Substitute> substitutes(BoundSelect select) {
    Map<Input, Substitute> all = new LinkedHashMap<>();
    for (int position = 0; position < block.tables().size(); position++) {
      Substitute substitute = substitute(select, position);
      if (substitute != null) {
        all.put(input(block.source(position)), substitute);
      }
    }
    return all;
  }

  private @Nullable Substitute substitute(BoundSelect select, int position) {
    List<Rel.Project> wrappers = Block.wrappers(block.tables().get(position));
    Rel.Source source = block.source(position);
    if (!wrappers.isEmpty()) {
      Rel.Project inner = wrappers.get(wrappers.size() - 1);
      return new Substitute.Wrapped(
          inner.choice().has(Option.STAR) ? List.of() : Lists.map(source.outputs(), ColumnId::name),
          marksRows(context.server(), select, input(source)) ? List.of(OwnNames.KEPT) : List.of());
    }
    if (source instanceof Rel.Scan scan) {
      Table other = scan.substitute();
      return other == null ? null : new Substitute.Replaced(other);
    }
    Rel.Derived derived = (Rel.Derived) source;
    if (derived.isView()) {
      return derived.isClosedView() ? null : Substitute.Wrapped.WHOLE;
    }
    Summary inside = derived.subplan().summary();
    // The server may no longer take two reads of it for the very same.
    boolean differs =
        (block.access(position) == Block.Access.LOCAL && inside.edits())
            || (inside.rewrites() && select.tiesEqualReads());
    return source.relation() instanceof Relation.Cte && differs
        ? new Substitute.Replaced(null)
        : null;
  }

  /**
   * The old analyzer adds PREWHERE's result to any WHERE, and so drops the rows that a join pads.
   */
  public static boolean marksRows(Server server, BoundSelect select, Input wrapped) {
    return server.repeatsPrewhereInWhere()
        && wrapped.equals(select.prewhere().table())
        && !select.filters().isEmpty()
        && Lists.any(select.joins(), step -> step.type().padsLeft());
  }

  private @Nullable Reason againstWrapping(BoundSelect select, int position) {
    Input input = input(block.source(position));
    List<ColumnId> constants = new JoinedAliases(block).constantsOf(position);
    if (!constants.isEmpty() && !context.server().writesAliasColumnsOut()) {
      return Phrase.CONSTANT_WOULD_BE_PADDED.of(constants.get(0).name(), input.relation().label());
    }
    boolean movable =
        !input.equals(select.prewhere().table())
            || (!select.in(Place.PREWHERE).get(0).written().has(Expr.Aliased.class::isInstance)
                && (!select.text().own() || context.mayCopy(select.written().span()))
                && select.prewhere().names().stream().allMatch(name -> isOwn(name, select, input)));
    return !movable
        ? Phrase.PREWHERE_NEEDS_MORE.of(input.relation().label())
        : AliasColumns.toCompute(context.server(), select, input).against().orElse(null);
  }

  private static boolean isOwn(Scalar.Reference name, BoundSelect select, Input input) {
    // Of an alias and a column with one name, PREWHERE has the column, but not by another alias.
    boolean hidden =
        name.meaning() != null && select.hiddenByWith(input).contains(name.written().last());
    if (hidden && isReachedByAnotherAlias(name, select)) {
      return false;
    }
    Referent referent =
        hidden ? Objects.requireNonNull(name.meaning()).referent() : name.referent();
    InputColumn column = referent.stored();
    return referent == Referent.Other.LAMBDA_PARAMETER
        || (!name.select().equals(select) && !name.fixed())
        || (referent instanceof Referent.UsingKey key && input.column(key.name()) != null)
        || (column != null && column.input().equals(input));
  }

  /** As {@code id} is in {@code WITH a.id + 1 AS id SELECT id AS k FROM t a PREWHERE k > 1}. */
  private static boolean isReachedByAnotherAlias(Scalar.Reference name, BoundSelect select) {
    return name.written().parts().size() == 1
        && !select.written().clauses().prewhereSpan().contains(name.written().span());
  }

  /** Whether its names need more than other qualifiers, and aliases on result columns. */
  public boolean isHeavy() {
    return block.root().origin().naming().isHeavy();
  }

  /** Whether a subquery may be put around that table for speed alone. */
  public boolean mayNarrow(int position) {
    BoundSelect select = block.written();
    if (select == null) {
      return true;
    }
    Input input = input(block.source(position));
    Expr target = input.source().target();
    // In a subquery, the sharding key of cluster() is taken for a column of the SELECT around.
    boolean keyed =
        target instanceof Expr.Call call
            && call.children().stream()
                .skip(2)
                .anyMatch(part -> part.has(Expr.Name.class::isInstance));
    return (input.qualifier() != null || (target instanceof Expr.Call && position == 0))
        && !keyed
        && select.hiddenByWith(input).isEmpty()
        && input.columns() != null
        && !Lists.any(select.joins(), step -> step.written().head().natural())
        && !Lists.any(select.inputs(), table -> table.source().sampled());
  }

  /**
   * Whether a subquery of ours may say the column's bare name. An alias of WITH reaches into every
   * subquery.
   */
  public boolean mayName(ColumnId column) {
    BoundSelect select = block.written();
    return select == null || (!column.name().isEmpty() && !select.seesWithAlias(column.name()));
  }

  /** Whether the text has a star, which takes more columns than are named. */
  public boolean hasStar() {
    BoundSelect select = block.written();
    return select != null && !select.stars().isEmpty();
  }

  /** Whether WHERE may get a condition that names that column by its table. */
  public boolean mayFilterBy(ColumnId key) {
    BoundSelect select = block.written();
    InputColumn column = key.bound();
    String qualifier = column == null ? null : column.input().qualifier();
    return select == null
        || (column != null
            && qualifier != null
            && select.owners(qualifier) == 0
            && !select.hasAlias(qualifier)
            && !select.hasAlias(key.name())
            && !select.isNameOfAnotherTable(column.input())
            && !(select.written().where() instanceof Expr.Aliased));
  }

  /** Whether that condition means the same in the ON of any join that has its tables. */
  public boolean mayMoveToOn(Expression condition) {
    BoundSelect select = block.written();
    Scalar written = scalarOf(condition);
    return select == null
        || (written instanceof Scalar.Call call
            && call.text().equals(select.text())
            && !written.has(
                part ->
                    part instanceof Scalar.Reference name
                        ? !(name.referent() instanceof InputColumn)
                            || name.fixed()
                            || Objects.requireNonNull(name.meaning()).tied()
                        : !(part instanceof Scalar.Literal || part instanceof Scalar.Call)));
  }

  /** The user's text of a call, or null. */
  public static @Nullable Scalar scalarOf(Expression condition) {
    Template template = condition instanceof Expression.Call call ? call.template() : null;
    return template == null ? null : template.call();
  }

  /** Whether the one join has USING, which stays when its tables are swapped. */
  public boolean keepsUsing() {
    BoundSelect select = block.written();
    return select != null && !select.usingNames().isEmpty();
  }

  /** Whether FROM may be written in another order. */
  public boolean mayReorder() {
    BoundSelect select = block.written();
    return select == null
        || (select.joins().stream()
                .allMatch(
                    step ->
                        step.written().head().locality() < 0
                            && !step.written().head().natural()
                            && step.usingKeepsTypes())
            && (select.joins().size() == 1 || select.usingNames().isEmpty())
            && context.mayCopy(Objects.requireNonNull(select.written().clauses().fromSpan()))
            // In ON, the server tries a qualifier as an alias, whose tables may come later.
            && select.references().stream()
                .map(Scalar.Reference::written)
                .noneMatch(name -> !name.simple() && select.hasAlias(name.parts().get(0)))
            && select.inputs().stream()
                .allMatch(
                    input ->
                        input.columns() != null
                            && input.qualifier() != null
                            && !input.source().sampled()
                            && !select.isNameOfAnotherTable(input)));
  }

  /** Whether a name may show how USING fills the columns that it merges. */
  public boolean showsKeysOfUsing() {
    BoundSelect select = block.written();
    return select != null
        && !select.usingNames().isEmpty()
        && (hasStar()
            || Lists.any(
                select.references(),
                name ->
                    name.referent() instanceof InputColumn column
                        && select.usingNames().contains(column.name())));
  }

  public boolean mayAddDistinct() {
    BoundSelect select = block.written();
    return select == null
        || !select.text().tokens().is(select.written().clauses().selectKeyword() + 1, "ALL");
  }

  /**
   * Whether it means the same inside {@code view()}, which the shards get as it is, without the
   * WITH around it.
   */
  public boolean standsAloneInView() {
    BoundSelect select = block.written();
    // Only the initiator resolves a position, and each shard has SQL functions of its own.
    return select == null
        || (!select.hasTiedName()
            && select.keys().numbers().isEmpty()
            && select.with().stream().allMatch(item -> item.value() == null && item.isUsed())
            && select.relations().stream()
                .noneMatch(
                    read ->
                        read instanceof Relation.Cte cte
                            && (!cte.definition().isPlain() || cte.definition().isUsedUnseen()))
            && select.scalars().stream()
                .noneMatch(
                    part ->
                        part instanceof Scalar.Application
                            || part.is(Scalar.Call.EITHER)
                            || (part instanceof Scalar.Alias alias && alias.item() != null)));
  }
}
