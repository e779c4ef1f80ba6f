package dev.shardwise.driver.schema;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import dev.shardwise.rewriter.text.TokenKind;
import dev.shardwise.rewriter.text.Tokens;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A read of a view, and its definition, with the same made-up value for each of its parameters.
 *
 * @param view what follows FROM
 */
record SampleCall(String view, String definition, boolean parameterized) {
  static SampleCall of(TableName view, String select) {
    Tokens text = Tokens.of(select);
    Map<String, String> arguments = new LinkedHashMap<>();
    StringBuilder definition = new StringBuilder();
    int done = 0;
    for (int at = 0; at < text.size(); at++) {
      if (text.kind(at) == TokenKind.SERVER_PARAMETER) {
        String[] nameAndType = select.substring(text.start(at) + 1, text.end(at) - 1).split(":", 2);
        String name = Tokens.of(nameAndType[0]).value(0);
        String value = "defaultValueOfTypeName(" + Quoting.string(nameAndType[1].strip()) + ")";
        arguments.putIfAbsent(name, Quoting.name(name) + " = " + value);
        definition.append(select, done, text.start(at)).append(value);
        done = text.end(at);
      }
    }
    definition.append(select, done, select.length());
    String call = arguments.isEmpty() ? "" : "(" + String.join(", ", arguments.values()) + ")";
    return new SampleCall(view.sql() + call, definition.toString(), !arguments.isEmpty());
  }
}
