package dev.shardwise.lint.fix;

import dev.shardwise.rewriter.Session;
import dev.shardwise.rewriter.catalog.Catalog;
import dev.shardwise.rewriter.catalog.Table;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Finds whether a statement reads from the current database, by planning it in one that no
 * statement names. So it sees each way that the binder knows: {@code IN t}, {@code merge('^t')}, a
 * SQL function's tables.
 */
final class CurrentDatabaseProbe implements ForwardingCatalog {
  private static final String CURRENT = "shardwise_current_database";

  private final Catalog catalog;
  private boolean asked;

  private CurrentDatabaseProbe(Catalog catalog) {
    this.catalog = catalog;
  }

  static boolean isUsedBy(String sql, Planning planning) {
    CurrentDatabaseProbe probe = new CurrentDatabaseProbe(planning.catalog());
    Session session =
        new Session(CURRENT, planning.session().settings(), planning.session().temporaryTables());
    return new Planning(probe, session, planning.options()).plan(sql) instanceof FailedPlan
        || probe.asked;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Optional<Table> table(TableName name) {
    return isCurrent(name.database()) ? Optional.empty() : catalog.table(name);
  }

  @Override
  public List<Table> tables(String database) {
    return isCurrent(database) ? List.of() : catalog.tables(database);
  }

  @Override
  public List<Table> distributedOver(TableName local) {
    return isCurrent(local.database()) ? List.of() : catalog.distributedOver(local);
  }

  private boolean isCurrent(String database) {
    boolean current = database.equals(CURRENT);
    asked |= current;
    return current;
  }
}
