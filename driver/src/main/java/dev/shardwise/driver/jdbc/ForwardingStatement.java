package dev.shardwise.driver.jdbc;

import java.sql.SQLException;
import java.sql.Statement;

/** The methods of a Statement that carry no SQL and return no JDBC object. */
abstract class ForwardingStatement extends VendorWrapper implements Statement {
  /** A call that changes a statement's settings. */
  interface Setting {
    void applyTo(Statement statement) throws SQLException;
  }

  @Override
  abstract Statement vendor();

  /** Applies a setting, which replaces any earlier one of that name. */
  void set(String name, Setting setting) throws SQLException {
    setting.applyTo(vendor());
  }

  @Override
  public void close() throws SQLException {
    vendor().close();
  }

  @Override
  public int getMaxFieldSize() throws SQLException {
    return vendor().getMaxFieldSize();
  }

  @Override
  public void setMaxFieldSize(int max) throws SQLException {
    set("MaxFieldSize", statement -> statement.setMaxFieldSize(max));
  }

  @Override
  public int getMaxRows() throws SQLException {
    return vendor().getMaxRows();
  }

  @Override
  public void setMaxRows(int max) throws SQLException {
    set("MaxRows", statement -> statement.setMaxRows(max));
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    set("EscapeProcessing", statement -> statement.setEscapeProcessing(enable));
  }

  @Override
  public int getQueryTimeout() throws SQLException {
    return vendor().getQueryTimeout();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    set("QueryTimeout", statement -> statement.setQueryTimeout(seconds));
  }

  @Override
  public void setCursorName(String name) throws SQLException {
    set("CursorName", statement -> statement.setCursorName(name));
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return vendor().getUpdateCount();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return vendor().getMoreResults();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    set("FetchDirection", statement -> statement.setFetchDirection(direction));
  }

  @Override
  public int getFetchDirection() throws SQLException {
    return vendor().getFetchDirection();
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    set("FetchSize", statement -> statement.setFetchSize(rows));
  }

  @Override
  public int getFetchSize() throws SQLException {
    return vendor().getFetchSize();
  }

  @Override
  public int getResultSetConcurrency() throws SQLException {
    return vendor().getResultSetConcurrency();
  }

  @Override
  public int getResultSetType() throws SQLException {
    return vendor().getResultSetType();
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    return vendor().getMoreResults(current);
  }

  @Override
  public int getResultSetHoldability() throws SQLException {
    return vendor().getResultSetHoldability();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return vendor().isClosed();
  }

  @Override
  public void setPoolable(boolean poolable) throws SQLException {
    set("Poolable", statement -> statement.setPoolable(poolable));
  }

  @Override
  public boolean isPoolable() throws SQLException {
    return vendor().isPoolable();
  }

  @Override
  public void closeOnCompletion() throws SQLException {
    set("closeOnCompletion", statement -> statement.closeOnCompletion());
  }

  @Override
  public boolean isCloseOnCompletion() throws SQLException {
    return vendor().isCloseOnCompletion();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return vendor().getLargeUpdateCount();
  }

  @Override
  public void setLargeMaxRows(long max) throws SQLException {
    set("MaxRows", statement -> statement.setLargeMaxRows(max));
  }

  @Override
  public long getLargeMaxRows() throws SQLException {
    return vendor().getLargeMaxRows();
  }

  @Override
  public String enquoteLiteral(String val) throws SQLException {
    return vendor().enquoteLiteral(val);
  }

  @Override
  public String enquoteIdentifier(String identifier, boolean alwaysQuote) throws SQLException {
    return vendor().enquoteIdentifier(identifier, alwaysQuote);
  }

  @Override
  public boolean isSimpleIdentifier(String identifier) throws SQLException {
    return vendor().isSimpleIdentifier(identifier);
  }

  @Override
  public String enquoteNCharLiteral(String val) throws SQLException {
    return vendor().enquoteNCharLiteral(val);
  }
}
