package dev.shardwise.driver.jdbc;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies of parameter values. The vendor driver reads a value when it is set; to set it again
 * later, Shardwise needs it as it was then.
 */
final class Snapshots {
  private Snapshots() {}

  /** A source of that value, also for a stream, which can otherwise be read only once. */
  @SuppressWarnings("unchecked") // Setters declare streams as InputStream, Reader or Object.
  static <T> Supplier<@Nullable T> repeatable(@Nullable T value) throws SQLException {
    if (value instanceof InputStream stream) {
      byte[] bytes = bytes(stream, -1);
      return () -> (T) new ByteArrayInputStream(bytes);
    }
    if (value instanceof Reader reader) {
      String text = text(reader, -1);
      return () -> (T) new StringReader(text);
    }
    T copy = of(value);
    return () -> copy;
  }

  /** The first bytes of a stream, or with a negative length all; the rest stays unread. */
  static @Nullable InputStream head(@Nullable InputStream stream, long length) throws SQLException {
    return stream == null || length < 0 ? stream : new ByteArrayInputStream(bytes(stream, length));
  }

  static @Nullable Reader head(@Nullable Reader reader, long length) throws SQLException {
    return reader == null || length < 0 ? reader : new StringReader(text(reader, length));
  }

  /** A deep copy of the kinds of value that applications change and use again. */
  @SuppressWarnings({"unchecked", "JavaUtilDate"}) // Only setObject takes a collection.
  static <T> @Nullable T of(@Nullable T value) {
    Object copy = value;
    if (value instanceof java.util.Date date) {
      copy = date.clone();
    } else if (value instanceof Calendar calendar) {
      copy = calendar.clone();
    } else if (value instanceof Collection<?> items) {
      List<@Nullable Object> list = new ArrayList<>(items.size());
      items.forEach(item -> list.add(of(item)));
      copy = list;
    } else if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach((key, item) -> map.put(of(key), of(item)));
      copy = map;
    } else if (value != null && value.getClass().isArray()) {
      copy = array(value);
    }
    return (T) copy;
  }

  private static Object array(Object array) {
    int length = java.lang.reflect.Array.getLength(array);
    Class<?> type = array.getClass().getComponentType();
    Object copy = java.lang.reflect.Array.newInstance(type, length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] items) {
      for (int at = 0; at < length; at++) {
        Object item = of(items[at]);
        if (type.isInstance(item)) {
          items[at] = item;
        }
      }
    }
    return copy;
  }

  private static byte[] bytes(InputStream stream, long length) throws SQLException {
    try {
      return stream.readNBytes(
          length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static String text(Reader reader, long length) throws SQLException {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[8192];
    long left = length < 0 ? Long.MAX_VALUE : length;
    try {
      int read;
      while (left > 0
          && (read = reader.read(buffer, 0, (int) Math.min(left, buffer.length))) >= 0) {
        text.append(buffer, 0, read);
        left -= read;
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    return text.toString();
  }

  private static SQLException unreadable(IOException cause) {
    return new SQLException("A parameter's stream could not be read: " + cause, "07000", cause);
  }
}
