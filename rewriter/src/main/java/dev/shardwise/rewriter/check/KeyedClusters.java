package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Input;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.text.Span;
import dev.shardwise.rewriter.text.Tokens;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * In a subquery or join, or under WITH, the server takes the sharding key of {@code cluster(name,
 * table, key)} for a column of the query around, and anywhere for an alias of that name. A read has
 * no need of the key, so it is left out.
 */
final class KeyedClusters {
  private KeyedClusters() {}

  static Map<Input, Finding> keyless(Context context) {
    Reason reason = Phrase.KEY_LEFT_OUT.of();
    return context
        .ownSelects()
        .flatMap(select -> select.inputs().stream().filter(input -> isMisread(select, input)))
        .collect(
            Collectors.toMap(
                input -> input,
                input -> Finding.edit(Site.of(input), Strategy.KEEP, Rule.SERVER_HAZARD, reason)));
  }

  private static boolean isMisread(BoundSelect select, Input input) {
    Tokens tokens = select.text().tokens();
    Span key = input.shardingKeyArgument(tokens);
    return key != null
        && (!select.isOutermost()
            || select.inputs().size() > 1
            || !select.with().isEmpty()
            || IntStream.range(key.from(), key.to())
                .anyMatch(
                    at ->
                        tokens.kind(at).isName()
                            && (select.hasAlias(tokens.value(at))
                                || select.seesWithAlias(tokens.value(at)))));
  }
}
