package dev.shardwise.rewriter.translate;

import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.SubqueryNumbers;
import dev.shardwise.rewriter.bind.WithItem;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.JoinedAliases;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Frees a query from the user's text, so that a rule may change it and the unparser writes it. */
public final class Normaliser {
  /** A CTE is written out at each use, which can double at every level. */
  private static final int MOST_SELECTS = 1_000;

  private record Freed(Subplan subplan, int selects) {}

  private final List<BoundSelect> selects;
  private final Map<Subplan, Optional<Freed>> known = new HashMap<>();

  /** The SELECTs are all of the statement's. */
  public Normaliser(List<BoundSelect> selects) {
    this.selects = selects;
  }

  /** Empty if anything in it needs the text: an opaque part, or a name of a SELECT around. */
  public Optional<Subplan> of(Subplan subplan) {
    return subplan.reads().isCorrelated() ? Optional.empty() : freed(subplan).map(Freed::subplan);
  }

  private Optional<Freed> freed(Subplan subplan) {
    Optional<Freed> freed = known.get(subplan);
    if (freed == null) {
      freed = subplan.form() == Subplan.Form.OPAQUE ? Optional.empty() : free(subplan);
      known.put(subplan, freed);
    }
    return freed;
  }

  private Optional<Freed> free(Subplan subplan) {
    int count = subplan.blocks().size();
    for (Block block : subplan.blocks()) {
      for (Rel.Source source : block.allSources()) {
        if (source instanceof Rel.Derived derived && !derived.isView()) {
          count +=
              freed(derived.subplan())
                  .map(Freed::selects)
                  .orElseGet(() -> standsAlone(derived.subplan()) ? 1 : MOST_SELECTS);
        }
        if (count > MOST_SELECTS) {
          return Optional.empty();
        }
      }
    }
    if (subplan.isUnparsed()) {
      return Optional.of(new Freed(subplan, count));
    }
    List<Block> blocks =
        Lists.map(
            subplan.blocks(),
            block ->
                new JoinedAliases(block)
                    .writtenOut()
                    .with(block.root().origin().unparsedAs(block.role()))
                    .mapSources(this::inlined));
    return Optional.of(
        new Freed(
            subplan.with(blocks, Subplan.Form.UNPARSED, subplan.runner(), subplan.partitioning()),
            count));
  }

  private Rel.Source inlined(Rel.Source source) {
    if (!(source instanceof Rel.Derived derived) || derived.isView()) {
      return source;
    }
    Rel.Derived freed =
        derived.with(freed(derived.subplan()).map(Freed::subplan).orElse(derived.subplan()));
    return derived.form() == Rel.Derived.Form.BY_NAME
        ? freed.as(Rel.Derived.Form.IN_BRACKETS)
        : freed;
  }

  /** Whether its text means the same wherever it stands. */
  private boolean standsAlone(Subplan subplan) {
    BoundQuery query = Objects.requireNonNull(subplan.query());
    Span span = query.written().span();
    Tokens tokens = query.text().tokens();
    Set<String> outside =
        selects.stream()
            .flatMap(select -> select.with().stream())
            .filter(item -> item.text().equals(query.text()) && !span.contains(item.span()))
            .map(WithItem::name)
            .collect(Collectors.toSet());
    return subplan.form() == Subplan.Form.OPAQUE
        && !subplan.reads().isCorrelated()
        && selects.stream().noneMatch(SubqueryNumbers::showIn)
        && IntStream.range(span.from(), span.to())
            .noneMatch(at -> tokens.kind(at).isName() && outside.contains(tokens.value(at)));
  }
}
