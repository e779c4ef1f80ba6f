package dev.shardwise.lint.source;

import com.github.javaparser.JavaParser;
import com.github.javaparser.ParseResult;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.Problem;
import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.body.FieldDeclaration;
import com.github.javaparser.ast.body.VariableDeclarator;
import com.github.javaparser.ast.comments.Comment;
import com.github.javaparser.ast.comments.CommentsCollection;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.MethodCallExpr;
import dev.shardwise.lint.text.InputException;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.text.Hints;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the strings in a Java file. Which of them are SQL shows only once they are linked. */
final class JavaReader {
  private static final Pattern BUILDER_JOIN =
      Pattern.compile("(?:INNER_|(?:LEFT_|RIGHT_)?OUTER_)?JOIN");

  private final SourceFile file;
  private final CompilationUnit unit;
  private final JavaStrings strings;
  private final Contents contents = new Contents();

  JavaReader(SourceFile file) {
    this.file = file;
    ParseResult<CompilationUnit> parsed = parse(file);
    this.unit = parsed.getResult().orElseThrow();
    JavaNames names = new JavaNames(unit);
    this.strings = new JavaStrings(file, names);
    JavaAccumulators accumulators = new JavaAccumulators(unit, names, strings);
    readVariables(accumulators);
    unit.walk(Expression.class, expression -> readExpression(expression, accumulators));
    unit.walk(MethodCallExpr.class, this::reportBuilderJoin);
    parsed.getCommentsCollection().ifPresent(this::readComments);
  }

  Contents contents() {
    return contents;
  }

  Set<String> foreignNames() {
    return strings.foreignNames();
  }

  private static ParseResult<CompilationUnit> parse(SourceFile file) {
    ParserConfiguration configuration =
        new ParserConfiguration()
            .setLanguageLevel(ParserConfiguration.LanguageLevel.BLEEDING_EDGE)
            .setAttributeComments(false)
            .setDetectOriginalLineSeparator(false);
    // Whether the file is valid at its language level is the compiler's business.
    configuration.getProcessors().clear();
    ParseResult<CompilationUnit> parsed =
        new JavaParser(configuration).parse(file.text().substring(file.firstOffset()));
    if (!parsed.isSuccessful()) {
      Problem problem = parsed.getProblem(0);
      String line =
          problem
              .getLocation()
              .flatMap(tokens -> tokens.getBegin().getRange())
              .map(range -> ":" + range.begin.line)
              .orElse("");
      String reason = problem.getMessage().lines().findFirst().orElse("").split(", expected", 2)[0];
      throw new InputException(file.name() + line + ": cannot be read as Java: " + reason);
    }
    return parsed;
  }

  private void readVariables(JavaAccumulators accumulators) {
    List<VariableDeclarator> variables =
        unit.findAll(VariableDeclarator.class, JavaReader::mayHoldText);
    Map<String, VariableDeclarator> constants = new LinkedHashMap<>();
    for (VariableDeclarator variable : variables) {
      boolean fixed =
          JavaNames.parent(variable) instanceof FieldDeclaration field
              ? field.isFinal()
              : !accumulators.changes(variable);
      if (fixed && variable.getInitializer().filter(e -> !JavaStrings.isBuilder(e)).isPresent()) {
        constants.put(strings.declareConstant(variable), variable);
      }
    }
    constants.forEach(
        (name, variable) ->
            contents.fragments.add(
                new Contents.Fragment(
                    name,
                    strings.place(variable),
                    strings.template(variable.getInitializer().orElseThrow()),
                    JavaNames.parent(variable) instanceof FieldDeclaration f && !f.isPrivate())));
    for (VariableDeclarator variable : variables) {
      if (!JavaNames.isField(variable) && accumulators.changes(variable)) {
        contents.roots.addAll(accumulators.roots(variable));
      }
    }
  }

  private static boolean mayHoldText(VariableDeclarator variable) {
    return variable.getTypeAsString().matches("(java\\.lang\\.)?String(Builder|Buffer)?|var");
  }

  private void readExpression(Expression expression, JavaAccumulators accumulators) {
    if (strings.isConsumed(expression) || expression.isIntegerLiteralExpr()) {
      return;
    }
    Template template = strings.tryTemplate(expression);
    if (template != null) {
      contents.roots.add(
          new Contents.Root(
              strings.place(expression), template, JavaUses.known(expression, accumulators)));
    }
  }

  private void reportBuilderJoin(MethodCallExpr call) {
    if (BUILDER_JOIN.matcher(call.getNameAsString()).matches()) {
      contents.unread.add(
          new Unread(
              strings.place(call.getName()),
              "MyBatis's SQL builder puts this statement together at run time, so it is not checked."));
    }
  }

  private void readComments(CommentsCollection comments) {
    JavaScopes scopes = null;
    for (Comment comment : comments.getComments()) {
      Place place = strings.place(comment);
      String hint = Hints.in(file.text(), place.start(), place.end());
      if (hint != null) {
        scopes = scopes == null ? new JavaScopes(unit, strings::place) : scopes;
        scopes
            .of(place)
            .ifPresent(scope -> contents.directives.add(new Directive(place, scope, hint)));
      }
    }
  }
}
