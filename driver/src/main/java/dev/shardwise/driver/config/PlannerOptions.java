package dev.shardwise.driver.config;

import dev.shardwise.rewriter.Options;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Lexer;
import dev.shardwise.rewriter.text.TokenKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the {@code shardwise.*} options that steer the planner. */
public final class PlannerOptions {
  private static final List<Rule> OPTIONAL =
      Arrays.stream(Rule.values()).filter(Rule::optional).toList();

  private PlannerOptions() {}

  /**
   * Options of the driver alone, such as {@code shardwise.mode}, are passed over.
   *
   * @param options values by key, each key with its {@code shardwise.} prefix
   * @throws IllegalArgumentException naming the option at fault, and the nearest valid spelling
   */
  public static Options parse(Map<String, String> options) {
    return from(new OptionValues(options));
  }

  static Options from(OptionValues values) {
    Options options =
        Options.DEFAULTS
            .withColocate(values.choice(Option.COLOCATE, Options.Colocate.class))
            .withTrusted(tables(values, Option.TRUST))
            .withPlacedAlike(placedAlike(values))
            .withGlobalInForPrimaryKey(values.choice(Option.GLOBAL_IN, Options.Toggle.class))
            .withDisabled(disabled(values))
            .withSmallTableRows(values.count(Option.SMALL_TABLE_ROWS))
            .withMaxBroadcastRows(values.count(Option.MAX_BROADCAST_ROWS));
    boolean plain =
        options.disabled().containsAll(Options.DEFAULTS.withoutOptimisations().disabled());
    return plain ? options.withoutOptimisations() : options;
  }

  /** The one table that an option names, or null. */
  static @Nullable TableName table(OptionValues values, Option option) {
    Set<TableName> tables = tables(values, option);
    if (tables.size() > 1) {
      throw values.invalid(option, "must name one table.");
    }
    return tables.stream().findFirst().orElse(null);
  }

  private static Set<TableName> tables(OptionValues values, Option option) {
    return groups(values, option, "database.table").stream()
        .flatMap(List::stream)
        .map(name -> new TableName(name.get(0), name.get(1)))
        .collect(Collectors.toSet());
  }

  private static List<Map<TableName, String>> placedAlike(OptionValues values) {
    List<Map<TableName, String>> groups = new ArrayList<>();
    for (List<List<String>> names : groups(values, Option.PLACED_ALIKE, "database.table.column")) {
      Map<TableName, String> group = new HashMap<>();
      for (List<String> name : names) {
        if (group.put(new TableName(name.get(0), name.get(1)), name.get(2)) != null) {
          throw values.invalid(Option.PLACED_ALIKE, "a group can name each table only once.");
        }
      }
      groups.add(group);
    }
    return groups;
  }

  /** Dotted names, with commas between them and semicolons between their groups. */
  private static List<List<List<String>>> groups(OptionValues values, Option option, String form) {
    long parts = form.chars().filter(c -> c == '.').count() + 1;
    List<List<List<String>>> groups = new ArrayList<>();
    List<List<String>> group = new ArrayList<>();
    Lexer scanner = new Lexer(values.text(option));
    while (scanner.next() != TokenKind.END) {
      List<String> name = new ArrayList<>();
      while (scanner.kind().isName()) {
        name.add(scanner.value());
        scanner.next();
        if (name.size() == parts || !scanner.is(".")) {
          break;
        }
        scanner.next();
      }
      if (name.size() != parts
          || !(scanner.is(",") || scanner.is(";") || scanner.kind() == TokenKind.END)) {
        throw values.invalid(
            option, "must list names as " + form + ", with backticks around an unusual name.");
      }
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(name);
      if (scanner.is(";")) {
        group = new ArrayList<>();
      }
    }
    return groups;
  }

  private static Set<Rule> disabled(OptionValues values) {
    Set<Rule> rules = EnumSet.noneOf(Rule.class);
    if (values.choice(Option.WRITTEN_GLOBAL, Option.WrittenGlobal.class)
        == Option.WrittenGlobal.KEEP) {
      rules.add(Rule.GLOBAL_COULD_COLOCATE);
    }
    for (String id : values.text(Option.DISABLE).split("[,\\s]+", -1)) {
      if (id.equalsIgnoreCase("all")) {
        rules.addAll(Options.DEFAULTS.withoutOptimisations().disabled());
      } else if (!id.isEmpty()) {
        rules.add(optimisation(id, values));
      }
    }
    return rules;
  }

  private static Rule optimisation(String id, OptionValues values) {
    Optional<Rule> rule = Rule.withId(id);
    if (rule.isEmpty()) {
      String nearest = Spelling.nearest(id, OPTIONAL.stream().map(Rule::id).sorted().toList());
      throw values.invalid(
          Option.DISABLE, "there is no rule %s. Did you mean %s?".formatted(id, nearest));
    }
    if (!rule.get().optional()) {
      throw values.invalid(
          Option.DISABLE, "rule " + id + " keeps results right, and cannot be switched off.");
    }
    return rule.get();
  }
}
