package dev.shardwise.driver.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns each setter of a PreparedStatement into a {@link Binding}. */
abstract class ParameterSetters extends PlannedStatement implements PreparedStatement {
  private static final long WHOLE = -1;

  /** A setter whose value may have to be copied first. */
  private interface Setter<T> {
    void set(PreparedStatement statement, int position, @Nullable T value) throws SQLException;
  }

  ParameterSetters(ShardwiseConnection connection) throws SQLException {
    super(connection);
  }

  abstract void bind(int index, Binding binding) throws SQLException;

  /** Whether a binding may be applied again: to a copied parameter, or after a change of plan. */
  abstract boolean replaysBindings();

  private <T> void bindValue(int index, @Nullable T value, Setter<T> setter) throws SQLException {
    Supplier<@Nullable T> kept = replaysBindings() ? Snapshots.repeatable(value) : () -> value;
    bind(index, (to, at) -> setter.set(to, at, kept.get()));
  }

  private void bindBytes(
      int index, @Nullable InputStream stream, long length, Setter<InputStream> setter)
      throws SQLException {
    bindValue(index, replaysBindings() ? Snapshots.head(stream, length) : stream, setter);
  }

  private void bindText(int index, @Nullable Reader reader, long length, Setter<Reader> setter)
      throws SQLException {
    bindValue(index, replaysBindings() ? Snapshots.head(reader, length) : reader, setter);
  }

  @Override
  public void setNull(int index, int sqlType) throws SQLException {
    bind(index, (to, at) -> to.setNull(at, sqlType));
  }

  @Override
  public void setBoolean(int index, boolean x) throws SQLException {
    bind(index, (to, at) -> to.setBoolean(at, x));
  }

  @Override
  public void setByte(int index, byte x) throws SQLException {
    bind(index, (to, at) -> to.setByte(at, x));
  }

  @Override
  public void setShort(int index, short x) throws SQLException {
    bind(index, (to, at) -> to.setShort(at, x));
  }

  @Override
  public void setInt(int index, int x) throws SQLException {
    bind(index, (to, at) -> to.setInt(at, x));
  }

  @Override
  public void setLong(int index, long x) throws SQLException {
    bind(index, (to, at) -> to.setLong(at, x));
  }

  @Override
  public void setFloat(int index, float x) throws SQLException {
    bind(index, (to, at) -> to.setFloat(at, x));
  }

  @Override
  public void setDouble(int index, double x) throws SQLException {
    bind(index, (to, at) -> to.setDouble(at, x));
  }

  @Override
  public void setBigDecimal(int index, BigDecimal x) throws SQLException {
    bind(index, (to, at) -> to.setBigDecimal(at, x));
  }

  @Override
  public void setString(int index, String x) throws SQLException {
    bind(index, (to, at) -> to.setString(at, x));
  }

  @Override
  public void setBytes(int index, byte[] x) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setBytes(at, value));
  }

  @Override
  public void setDate(int index, Date x) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setDate(at, value));
  }

  @Override
  public void setTime(int index, Time x) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setTime(at, value));
  }

  @Override
  public void setTimestamp(int index, Timestamp x) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setTimestamp(at, value));
  }

  @Override
  public void setAsciiStream(int index, InputStream x, int length) throws SQLException {
    bindBytes(index, x, length, (to, at, value) -> to.setAsciiStream(at, value, length));
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int index, InputStream x, int length) throws SQLException {
    bindBytes(index, x, length, (to, at, value) -> to.setUnicodeStream(at, value, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream x, int length) throws SQLException {
    bindBytes(index, x, length, (to, at, value) -> to.setBinaryStream(at, value, length));
  }

  @Override
  public void setObject(int index, Object x, int targetSqlType) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setObject(at, value, targetSqlType));
  }

  @Override
  public void setObject(int index, Object x) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setObject(at, value));
  }

  @Override
  public void setCharacterStream(int index, Reader reader, int length) throws SQLException {
    bindText(index, reader, length, (to, at, value) -> to.setCharacterStream(at, value, length));
  }

  @Override
  public void setRef(int index, Ref x) throws SQLException {
    bind(index, (to, at) -> to.setRef(at, x));
  }

  @Override
  public void setBlob(int index, Blob x) throws SQLException {
    bind(index, (to, at) -> to.setBlob(at, x));
  }

  @Override
  public void setClob(int index, Clob x) throws SQLException {
    bind(index, (to, at) -> to.setClob(at, x));
  }

  @Override
  public void setArray(int index, Array x) throws SQLException {
    bind(index, (to, at) -> to.setArray(at, x));
  }

  @Override
  public void setDate(int index, Date x, Calendar cal) throws SQLException {
    Calendar zone = Snapshots.of(cal);
    bindValue(index, x, (to, at, value) -> to.setDate(at, value, zone));
  }

  @Override
  public void setTime(int index, Time x, Calendar cal) throws SQLException {
    Calendar zone = Snapshots.of(cal);
    bindValue(index, x, (to, at, value) -> to.setTime(at, value, zone));
  }

  @Override
  public void setTimestamp(int index, Timestamp x, Calendar cal) throws SQLException {
    Calendar zone = Snapshots.of(cal);
    bindValue(index, x, (to, at, value) -> to.setTimestamp(at, value, zone));
  }

  @Override
  public void setNull(int index, int sqlType, String typeName) throws SQLException {
    bind(index, (to, at) -> to.setNull(at, sqlType, typeName));
  }

  @Override
  public void setURL(int index, URL x) throws SQLException {
    bind(index, (to, at) -> to.setURL(at, x));
  }

  @Override
  public void setRowId(int index, RowId x) throws SQLException {
    bind(index, (to, at) -> to.setRowId(at, x));
  }

  @Override
  public void setNString(int index, String value) throws SQLException {
    bind(index, (to, at) -> to.setNString(at, value));
  }

  @Override
  public void setNCharacterStream(int index, Reader reader, long length) throws SQLException {
    bindText(index, reader, length, (to, at, value) -> to.setNCharacterStream(at, value, length));
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    bind(index, (to, at) -> to.setNClob(at, value));
  }

  @Override
  public void setClob(int index, Reader reader, long length) throws SQLException {
    bindText(index, reader, length, (to, at, value) -> to.setClob(at, value, length));
  }

  @Override
  public void setBlob(int index, InputStream inputStream, long length) throws SQLException {
    bindBytes(index, inputStream, length, (to, at, value) -> to.setBlob(at, value, length));
  }

  @Override
  public void setNClob(int index, Reader reader, long length) throws SQLException {
    bindText(index, reader, length, (to, at, value) -> to.setNClob(at, value, length));
  }

  @Override
  public void setSQLXML(int index, SQLXML xmlObject) throws SQLException {
    bind(index, (to, at) -> to.setSQLXML(at, xmlObject));
  }

  @Override
  public void setObject(int index, Object x, int targetSqlType, int scaleOrLength)
      throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setObject(at, value, targetSqlType, scaleOrLength));
  }

  @Override
  public void setAsciiStream(int index, InputStream x, long length) throws SQLException {
    bindBytes(index, x, length, (to, at, value) -> to.setAsciiStream(at, value, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream x, long length) throws SQLException {
    bindBytes(index, x, length, (to, at, value) -> to.setBinaryStream(at, value, length));
  }

  @Override
  public void setCharacterStream(int index, Reader reader, long length) throws SQLException {
    bindText(index, reader, length, (to, at, value) -> to.setCharacterStream(at, value, length));
  }

  @Override
  public void setAsciiStream(int index, InputStream x) throws SQLException {
    bindBytes(index, x, WHOLE, (to, at, value) -> to.setAsciiStream(at, value));
  }

  @Override
  public void setBinaryStream(int index, InputStream x) throws SQLException {
    bindBytes(index, x, WHOLE, (to, at, value) -> to.setBinaryStream(at, value));
  }

  @Override
  public void setCharacterStream(int index, Reader reader) throws SQLException {
    bindText(index, reader, WHOLE, (to, at, value) -> to.setCharacterStream(at, value));
  }

  @Override
  public void setNCharacterStream(int index, Reader reader) throws SQLException {
    bindText(index, reader, WHOLE, (to, at, value) -> to.setNCharacterStream(at, value));
  }

  @Override
  public void setClob(int index, Reader reader) throws SQLException {
    bindText(index, reader, WHOLE, (to, at, value) -> to.setClob(at, value));
  }

  @Override
  public void setBlob(int index, InputStream inputStream) throws SQLException {
    bindBytes(index, inputStream, WHOLE, (to, at, value) -> to.setBlob(at, value));
  }

  @Override
  public void setNClob(int index, Reader reader) throws SQLException {
    bindText(index, reader, WHOLE, (to, at, value) -> to.setNClob(at, value));
  }

  @Override
  public void setObject(int index, Object x, SQLType targetSqlType, int scaleOrLength)
      throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setObject(at, value, targetSqlType, scaleOrLength));
  }

  @Override
  public void setObject(int index, Object x, SQLType targetSqlType) throws SQLException {
    bindValue(index, x, (to, at, value) -> to.setObject(at, value, targetSqlType));
  }
}
