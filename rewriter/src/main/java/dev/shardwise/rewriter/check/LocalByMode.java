package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import dev.shardwise.rewriter.rel.Subplan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Colocates tables whose local tables the initiator lacks, by {@code distributed_product_mode =
 * 'local'}.
 */
final class LocalByMode {
  private LocalByMode() {}

  static List<Table> tables(Subplan root) {
    return root.allBlocks().stream()
        .flatMap(block -> block.sources().stream())
        .flatMap(
            source ->
                source instanceof Rel.Scan scan && scan.isLocalByMode()
                    ? Stream.ofNullable(scan.local())
                    : Stream.empty())
        .distinct()
        .toList();
  }

  static List<Finding> check(Subplan root) {
    List<Table> tables = tables(root);
    return tables.isEmpty()
        ? List.of()
        : List.of(
            Finding.setting(
                Site.STATEMENT,
                Rule.DOUBLE_DISTRIBUTED,
                Phrase.LOCAL_BY_MODE.of(
                    Setting.DISTRIBUTED_PRODUCT_MODE, Lists.map(tables, Table::name)),
                Map.of(Setting.DISTRIBUTED_PRODUCT_MODE, "local")));
  }
}
