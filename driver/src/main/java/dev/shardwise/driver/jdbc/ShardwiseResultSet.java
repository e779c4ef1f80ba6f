package dev.shardwise.driver.jdbc;

import dev.shardwise.driver.planning.Planned;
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
  private final @Nullable Planned source;

  ShardwiseResultSet(ResultSet vendor, Owner owner) {
    this(vendor, owner, null);
  }

  ShardwiseResultSet(ResultSet vendor, Owner owner, @Nullable Planned source) {
    super(vendor);
    this.owner = owner;
    this.source = source;
  }

  /** The server may fail a statement after it has begun to send rows. */
  @Override
  public boolean next() throws SQLException {
    try {
      return vendor().next();
    } catch (SQLException error) {
      throw source == null ? error : source.explainAmidRows(error);
    }
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    // The vendor throws if the result set is closed.
    vendor().getStatement();
    return owner.statement();
  }
}
