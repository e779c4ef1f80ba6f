package dev.shardwise.rewriter.emit;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.dialect.Settings;
import dev.shardwise.rewriter.edit.Change;
import dev.shardwise.rewriter.edit.Sql;
import dev.shardwise.rewriter.rel.Lists;
import dev.shardwise.rewriter.rel.Subplan;
import dev.shardwise.rewriter.syntax.Clauses.Feature;
import dev.shardwise.rewriter.text.Quoting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives settings other values, in a SELECT and wherever the statement sets them. */
final class SettingsWriter {
  private final Settings settings;
  private final List<BoundSelect> outermost;
  private final Map<Map.Entry<Setting, String>, List<Change>> everywhere = new LinkedHashMap<>();
  private final List<Change> overridden = new ArrayList<>(0);

  SettingsWriter(Settings settings, @Nullable Subplan root) {
    this.settings = settings;
    this.outermost = root == null ? List.of() : Emitter.endsOf(root);
  }

  /** The changes that give the whole statement these values. They are among {@link #changes}. */
  List<Change> throughout(Map<Setting, String> values) {
    List<Change> changes = new ArrayList<>(0);
    for (Map.Entry<Setting, String> value : values.entrySet()) {
      changes.addAll(
          everywhere.computeIfAbsent(
              Map.entry(value.getKey(), value.getValue()),
              entry -> {
                List<Change> all = new ArrayList<>(override(entry));
                outermost.forEach(select -> all.addAll(clause(select, entry)));
                return all;
              }));
    }
    return changes;
  }

  /** The changes that give one SELECT these values. Those to its own text are added to it. */
  List<Change> in(BoundSelect select, Map<Setting, String> values, List<Change> text) {
    List<Change> added =
        values.entrySet().stream().flatMap(value -> clause(select, value).stream()).toList();
    text.addAll(added);
    return Lists.concat(overriding(values), added);
  }

  /** The changes to the values that the statement sets itself. They are among {@link #changes}. */
  List<Change> overriding(Map<Setting, String> values) {
    List<Change> changes =
        values.entrySet().stream().flatMap(value -> override(value).stream()).toList();
    overridden.addAll(changes);
    return changes;
  }

  /** What the SETTINGS of a SELECT must then say. */
  List<Sql> assignments(Map<Setting, String> values) {
    return values.entrySet().stream()
        .filter(
            value -> settings.written(value.getKey()).stream().noneMatch(settings::holdsThroughout))
        .map(value -> Sql.of(value.getKey() + " = " + literal(value.getValue())))
        .toList();
  }

  List<Change> changes() {
    return Stream.concat(overridden.stream(), everywhere.values().stream().flatMap(List::stream))
        .toList();
  }

  private List<Change> override(Map.Entry<Setting, String> value) {
    return Lists.map(
        settings.written(value.getKey()),
        entry -> Change.replace(entry.value(), Sql.of(literal(value.getValue()))));
  }

  private List<Change> clause(BoundSelect select, Map.Entry<Setting, String> value) {
    return Lists.map(
        assignments(Map.ofEntries(value)),
        one ->
            Change.setting(
                select.written().span().to() - 1,
                select.has(Feature.SETTINGS) ? ", " : " SETTINGS ",
                one));
  }

  private static String literal(String value) {
    return value.matches("\\d+") ? value : Quoting.string(value);
  }
}
