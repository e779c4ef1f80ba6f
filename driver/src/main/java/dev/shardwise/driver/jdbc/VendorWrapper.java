package dev.shardwise.driver.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** An object that stands for one of the vendor's, which only {@code unwrap} hands out. */
abstract class VendorWrapper implements Wrapper {
  abstract Wrapper vendor();

  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    if (type.isInstance(this)) {
      return type.cast(this);
    }
    return type.isInstance(vendor()) ? type.cast(vendor()) : vendor().unwrap(type);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || type.isInstance(vendor()) || vendor().isWrapperFor(type);
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + " around " + vendor();
  }
}
