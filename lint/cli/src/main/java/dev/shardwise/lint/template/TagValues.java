package dev.shardwise.lint.template;

import dev.shardwise.rewriter.catalog.TableName;
import dev.shardwise.rewriter.text.Quoting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL that an expression stands for, where that is known without running the template. */
public final class TagValues {
  private static final String STRING = "\\s*+['\"]([^'\"]++)['\"]\\s*+";
  private static final Pattern REF =
      Pattern.compile("ref\\s*+\\((?:%1$s,)?%1$s\\)".formatted(STRING));
  private static final Pattern SOURCE =
      Pattern.compile("source\\s*+\\(%1$s,%1$s\\)".formatted(STRING));
  private static final Pattern VARIABLE =
      Pattern.compile("(?:env_)?var\\s*+\\(%s(?:,[^()]*+)?\\)".formatted(STRING));
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(\\w++)\\s*+=\\s*+(.*)", Pattern.DOTALL);

  private final Map<String, String> macros;
  private final Predicate<TableName> exists;
  private final String model;
  private final Map<String, String> assigned = new HashMap<>();

  /**
   * For one file.
   *
   * @param model the table that {@code this} stands for
   */
  public TagValues(
      Map<String, String> macros, Predicate<TableName> exists, String model, List<Tag> tags) {
    this.macros = macros;
    this.exists = exists;
    this.model = model;
    for (Tag tag : tags) {
      Matcher match = ASSIGNMENT.matcher(tag.argument());
      if (tag.kind() == Tag.Kind.ASSIGNMENT && match.matches()) {
        // With a second value, which one holds depends on the run.
        assigned.merge(match.group(1), match.group(2), (one, other) -> "");
      }
    }
  }

  /** Null for text that is spliced in at run time. */
  public @Nullable String of(Tag expression) {
    String text = assigned.getOrDefault(expression.argument(), expression.argument());
    Matcher variable = VARIABLE.matcher(text);
    String macro =
        macros.get(variable.matches() ? variable.group(1) : text.replaceFirst("^\\.", ""));
    if (macro != null) {
      return macro;
    }
    Matcher ref = REF.matcher(text);
    if (ref.matches() || text.equals("this")) {
      return Quoting.name(ref.matches() ? ref.group(2) : model);
    }
    Matcher source = SOURCE.matcher(text);
    return source.matches() ? sourceTable(source.group(1), source.group(2)) : null;
  }

  /** A source is named after its database, unless the project's YAML says otherwise. */
  private String sourceTable(String source, String table) {
    TableName name = new TableName(macros.getOrDefault(source, source), table);
    return macros.containsKey(source) || exists.test(name) ? name.sql() : Quoting.name(table);
  }
}
