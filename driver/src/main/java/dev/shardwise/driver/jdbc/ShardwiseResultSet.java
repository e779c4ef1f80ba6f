package dev.shardwise.driver.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result set that leads back to Shardwise's statement, and not to the vendor's. */
final class ShardwiseResultSet extends ForwardingResultSet {
  /** Finds the statement, which for metadata is made only when it is asked for. */
  interface Owner {
    @Nullable Statement statement() throws SQLException;
  }

  private final Owner owner;

  ShardwiseResultSet(ResultSet vendor, Owner owner) {
    super(vendor);
    this.owner = owner;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    // The vendor throws if the result set is closed.
    vendor().getStatement();
    return owner.statement();
  }
}
