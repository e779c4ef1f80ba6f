package dev.shardwise.lint.live;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.shardwise.lint.report.Words;
import dev.shardwise.lint.text.StoredJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** A verification, for people and for programs. */
public final class VerifyReport {
  private static final int VERSION = 1;

  private VerifyReport() {}

  public static String text(Verification verification) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("TABLE", "CLUSTER", "KEY", "ROWS", "SKEW", "PLACEMENT"));
    for (TableCheck check : verification.tables()) {
      boolean failed = check.verdict() == TableCheck.Status.FAILED;
      rows.add(
          List.of(
              check.table().name().toString(),
              check.engine().cluster(),
              Objects.requireNonNullElse(check.engine().shardingKey(), "none"),
              failed ? "" : Long.toString(check.rows()),
              failed ? "" : String.format(Locale.ROOT, "%.2f", check.skew()),
              placement(check) + (check.detail().isEmpty() ? "" : ": " + check.detail())));
    }
    StringBuilder text = new StringBuilder(Words.table(rows));
    text.append(
        verification.joinable().isEmpty()
            ? "\nNo two of these tables can be joined locally.\n"
            : "\nThe tables on each line can be joined locally, on these columns:\n");
    for (List<TableCheck> group : verification.joinable()) {
      text.append(
          group.stream()
              .map(
                  check ->
                      check.table().name() + " (" + String.join(", ", check.key().columns()) + ")")
              .collect(Collectors.joining(", ", "  ", "\n")));
    }
    verification.tables().stream()
        .filter(check -> check.misplaced() > 0)
        .forEach(check -> text.append(remedy(check)));
    return Words.printable(text.toString());
  }

  private static String remedy(TableCheck check) {
    StringBuilder text = new StringBuilder();
    if (!check.partitions().isEmpty()) {
      text.append(
          "\nThe misplaced rows of %s are in these partitions:\n".formatted(check.table().name()));
      check
          .partitions()
          .forEach((id, rows) -> text.append("  %s: %s\n".formatted(id, Words.count(rows, "row"))));
    }
    text.append("\nTo move them, add --format sql, which prints a script and runs nothing.\n");
    text.append(
        "\nTo have %s refuse misplaced rows, run on each shard its line. Drop the constraint before you add a shard.\n"
            .formatted(check.engine().local()));
    for (int at = 0; at < check.constraints().size(); at++) {
      text.append("  /* shard %d */ %s;\n".formatted(at + 1, check.constraints().get(at)));
    }
    return text.toString();
  }

  private static String placement(TableCheck check) {
    return switch (check.verdict()) {
      case PLACED -> "by its key";
      case MISPLACED -> Words.count(check.misplaced(), "row") + " on the wrong shard";
      case EMPTY -> "no rows yet";
      case NO_FIXED_KEY -> "no fixed key";
      case FAILED -> "not checked";
    };
  }

  public static String json(Verification verification) {
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("version", VERSION);
    ArrayNode tables = root.putArray("tables");
    for (TableCheck check : verification.tables()) {
      ObjectNode table =
          tables
              .addObject()
              .put("table", check.table().name().toString())
              .put("cluster", check.engine().cluster())
              .put("shardingKey", check.engine().shardingKey())
              .put("placement", Words.of(check.verdict()))
              .put("rows", check.rows())
              .put("misplaced", check.misplaced())
              .put("skew", Math.round(check.skew() * 100) / 100.0)
              .put("detail", check.detail());
      check.rowsByShard().forEach(table.putArray("rowsByShard")::add);
      check.partitions().forEach(table.putObject("misplacedByPartition")::put);
      check.constraints().forEach(table.putArray("constraints")::add);
    }
    ArrayNode joinable = root.putArray("joinable");
    for (List<TableCheck> group : verification.joinable()) {
      ArrayNode members = joinable.addArray();
      for (TableCheck check : group) {
        ObjectNode member = members.addObject().put("table", check.table().name().toString());
        check.key().columns().forEach(member.putArray("columns")::add);
      }
    }
    return StoredJson.write(root);
  }
}
