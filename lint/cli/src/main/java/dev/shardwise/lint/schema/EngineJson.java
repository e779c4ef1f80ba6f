package dev.shardwise.lint.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.List;
import java.util.function.Function;

/** An engine in a snapshot. */
final class EngineJson {
  private EngineJson() {}

  static ObjectNode write(Engine engine) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    if (engine instanceof Engine.Distributed distributed) {
      json.put("kind", "distributed").put("cluster", distributed.cluster());
      return withName(json, distributed.local()).put("shardingKey", distributed.shardingKey());
    }
    if (engine instanceof Engine.View view) {
      return json.put("kind", "view").put("select", view.select());
    }
    if (engine instanceof Engine.Proxy proxy) {
      return withName(json.put("kind", "proxy").put("name", proxy.name()), proxy.target());
    }
    if (engine instanceof Engine.Merge merge) {
      return json.put("kind", "merge")
          .put("database", merge.database())
          .put("databaseIsPattern", merge.databaseIsPattern())
          .put("tablePattern", merge.tablePattern());
    }
    if (engine instanceof Engine.Plain plain) {
      plain
          .primaryKey()
          .forEach(json.put("kind", "plain").put("name", plain.name()).putArray("primaryKey")::add);
      if (!plain.equals(new Engine.Plain(plain.name(), plain.primaryKey()))) {
        plain.sortingKey().forEach(json.putArray("sortingKey")::add);
      }
      return json;
    }
    if (engine instanceof Engine.Lookup lookup) {
      json.put("kind", "lookup").put("name", lookup.name());
      lookup.sources().forEach(source -> withName(json.withArray("sources").addObject(), source));
      return json;
    }
    return json.put("kind", "opaque").put("name", ((Engine.Opaque) engine).name());
  }

  static Engine read(JsonNode json) {
    Function<String, String> text = field -> json.required(field).asText();
    return switch (text.apply("kind")) {
      case "distributed" ->
          new Engine.Distributed(
              text.apply("cluster"), name(json), json.path("shardingKey").textValue());
      case "view" -> new Engine.View(text.apply("select"));
      case "proxy" -> new Engine.Proxy(text.apply("name"), name(json));
      case "merge" ->
          new Engine.Merge(
              text.apply("database"),
              json.required("databaseIsPattern").asBoolean(),
              text.apply("tablePattern"));
      case "plain" -> plain(json);
      case "lookup" ->
          new Engine.Lookup(
              text.apply("name"),
              json.path("sources").valueStream().map(EngineJson::name).toList());
      default -> new Engine.Opaque(json.path("name").asText());
    };
  }

  private static Engine plain(JsonNode json) {
    String name = json.required("name").asText();
    List<String> primaryKey = texts(json.required("primaryKey"));
    return json.has("sortingKey")
        ? new Engine.Plain(name, primaryKey, texts(json.get("sortingKey")))
        : new Engine.Plain(name, primaryKey);
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  static ObjectNode withName(ObjectNode json, TableName name) {
    return json.put("database", name.database()).put("table", name.table());
  }

  static TableName name(JsonNode json) {
    return new TableName(json.required("database").asText(), json.required("table").asText());
  }
}
