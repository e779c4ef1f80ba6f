package dev.shardwise.lint.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.shardwise.lint.text.StoredJson;
import java.io.IOException;
import java.io.Writer;
import java.util.Collection;

/** Streams JSON, so that a long report takes no memory. */
final class JsonWriter {
  private final JsonGenerator json;

  interface Body {
    void write() throws IOException;
  }

  interface Item<T> {
    void write(T item) throws IOException;
  }

  JsonWriter(Writer out) throws IOException {
    this.json = new JsonFactory().createGenerator(out).setPrettyPrinter(StoredJson.layout());
  }

  void document(Body fields) throws IOException {
    object(fields);
    json.writeRaw('\n');
    json.flush();
  }

  void field(String name, Object value) throws IOException {
    json.writeObjectField(name, value);
  }

  void object(String name, Body fields) throws IOException {
    json.writeFieldName(name);
    object(fields);
  }

  /** An array with one object for each item. */
  <T> void objects(String name, Collection<T> items, Item<T> fields) throws IOException {
    json.writeArrayFieldStart(name);
    for (T item : items) {
      object(() -> fields.write(item));
    }
    json.writeEndArray();
  }

  private void object(Body fields) throws IOException {
    json.writeStartObject();
    fields.write();
    json.writeEndObject();
  }
}
