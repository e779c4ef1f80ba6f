package dev.shardwise.lint.liquibase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.lint.source.SqlScript;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.lint.text.Workspace;
import dev.shardwise.rewriter.text.Tokens;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import liquibase.Contexts;
import liquibase.Scope;
import liquibase.change.AbstractSQLChange;
import liquibase.change.Change;
import liquibase.changelog.ChangeLogParameters;
import liquibase.changelog.ChangeSet;
import liquibase.changelog.filter.ChangeSetFilter;
import liquibase.changelog.filter.ContextChangeSetFilter;
import liquibase.changelog.filter.DbmsChangeSetFilter;
import liquibase.changelog.filter.IgnoreChangeSetFilter;
import liquibase.database.Database;
import liquibase.database.DatabaseList;
import liquibase.database.core.H2Database;
import liquibase.parser.ChangeLogParserFactory;
import liquibase.resource.DirectoryResourceAccessor;
import liquibase.resource.ResourceAccessor;
import liquibase.statement.SqlStatement;
import liquibase.statement.core.RawSqlStatement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statements that we read in a changelog, against those that Liquibase makes of it. */
class LiquibaseAgreementTest {
  private static final Path CLASS_PATH = Path.of("src/test/resources/liquibase");
  private static final Map<String, String> PARAMETERS = Map.of("given", "from_parameter");

  /**
   * Liquibase has no ClickHouse of its own. Raw SQL needs only the name that extensions give it.
   */
  private static final Database CLICKHOUSE =
      new H2Database() {
        @Override
        public String getShortName() {
          return "clickhouse";
        }
      };

  @TempDir Path savedOnWindows;

  @ParameterizedTest
  @CsvSource({"db/master.xml, 26", "db/formatted.sql, 4", "db/more.yaml, 6", "db/more.json, 2"})
  void bothFindTheSameStatementsInTheSameOrder(String master, int statements) throws Exception {
    List<String> expected = byLiquibase(master);

    assertThat(byLint(CLASS_PATH, master)).containsExactlyElementsOf(expected).hasSize(statements);
    assertThat(byLint(copyWithByteOrderMarksAndCrLf(), master)).isEqualTo(expected);
  }

  private Path copyWithByteOrderMarksAndCrLf() throws Exception {
    try (Stream<Path> files = Files.walk(CLASS_PATH)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = savedOnWindows.resolve(CLASS_PATH.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
      }
    }
    return savedOnWindows;
  }

  private static List<String> byLint(Path classPath, String master) {
    List<String> warnings = new ArrayList<>();
    Workspace workspace = new Workspace(Path.of(""), StandardCharsets.UTF_8);
    List<MappedText> scripts =
        new Changelog(workspace, classPath.resolve(master), PARAMETERS, warnings::add).read();
    assertThat(warnings).isEmpty();
    return scripts.stream()
        .flatMap(script -> new SqlScript(new SourceFile("", script.text())).statements().stream())
        .map(statement -> tokens(MappedText.of(statement).text()))
        .toList();
  }

  private static List<String> byLiquibase(String master) throws Exception {
    try (ResourceAccessor files = new DirectoryResourceAccessor(CLASS_PATH)) {
      return Scope.child(
          Map.of(Scope.Attr.resourceAccessor.name(), files), () -> statements(master, files));
    }
  }

  private static List<String> statements(String master, ResourceAccessor files) throws Exception {
    ChangeLogParameters parameters = new ChangeLogParameters(CLICKHOUSE);
    PARAMETERS.forEach(parameters::set);
    List<ChangeSetFilter> ofUpdate =
        List.of(
            new ContextChangeSetFilter(new Contexts()),
            new DbmsChangeSetFilter(CLICKHOUSE),
            new IgnoreChangeSetFilter());
    List<String> statements = new ArrayList<>();
    for (ChangeSet changeSet :
        ChangeLogParserFactory.getInstance()
            .getParser(master, files)
            .parse(master, parameters, files)
            .getChangeSets()) {
      if (ofUpdate.stream().allMatch(filter -> filter.accepts(changeSet).isAccepted())) {
        changeSet.getChanges().forEach(change -> statements.addAll(statements(change)));
      }
    }
    return statements;
  }

  private static List<String> statements(Change change) {
    boolean runs =
        DatabaseList.definitionMatches(((AbstractSQLChange) change).getDbms(), CLICKHOUSE, true);
    return Stream.of(runs ? change.generateStatements(CLICKHOUSE) : new SqlStatement[0])
        .map(statement -> tokens(((RawSqlStatement) statement).getSql()))
        .filter(sql -> !sql.isEmpty())
        .toList();
  }

  /** Without comments, layout and a last semicolon. */
  private static String tokens(String sql) {
    Tokens text = Tokens.of(sql.replaceFirst(";\\s*$", ""));
    return IntStream.range(0, text.size()).mapToObj(text::value).collect(Collectors.joining(" "));
  }
}
