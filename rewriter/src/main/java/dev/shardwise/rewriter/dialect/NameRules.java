package dev.shardwise.rewriter.dialect;

import dev.shardwise.rewriter.catalog.Column;
import dev.shardwise.rewriter.catalog.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the server resolves names and labels result columns.
 *
 * @param tree whether it builds a query tree, as the analyzer of 24.3 does, or rewrites the text
 * @param leftWinsTies whether a name that both tables of a single join have means the left one's
 * @param aliasesWin whether an alias certainly wins over a column of the same name
 * @param withIsScoped whether a subquery's column certainly wins over an outer alias of WITH
 * @param usingSeesAliases whether the left side of USING may be an alias of the select list
 * @param numbersArePositions whether {@code GROUP BY 1} certainly names the first result column
 * @param inStar the kinds of column that a star takes
 */
public record NameRules(
    boolean tree,
    boolean leftWinsTies,
    boolean aliasesWin,
    boolean withIsScoped,
    boolean usingSeesAliases,
    boolean joinsAnyByDefault,
    boolean numbersArePositions,
    Set<Column.Kind> inStar) {
  /** The columns that a star takes from that table. */
  public List<String> starOver(@Nullable Table table) {
    return table == null
        ? List.of()
        : table.columns().stream()
            .filter(column -> inStar.contains(column.kind()))
            .map(Column::name)
            .toList();
  }
}
