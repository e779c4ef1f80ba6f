package dev.shardwise.driver.placement;

import dev.shardwise.rewriter.catalog.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a listing of parts shows of some plain tables on the side, which saves their witnesses a
 * query of their own.
 */
public final class CopyDigests {
  private final Set<TableName> tables;
  private final Map<TableName, Map<Node, Long>> digests = new HashMap<>();

  public CopyDigests(Collection<Witness> witnesses) {
    tables =
        witnesses.stream()
            .map(Witness::listed)
            .filter(Objects::nonNull)
            .collect(Collectors.toSet());
  }

  Set<TableName> tables() {
    return tables;
  }

  void note(Inventory inventory) {
    for (TableName table : tables) {
      digests.put(
          table,
          inventory.nodes().stream()
              .collect(
                  Collectors.toMap(Function.identity(), node -> inventory.digest(node, table))));
    }
  }

  /** False too if there was no listing, or one of other nodes. */
  public boolean confirm(Witness witness) {
    return witness.listed() != null
        && witness.expected().entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, node -> Inventory.digest(node.getValue())))
            .equals(digests.get(witness.table()));
  }
}
