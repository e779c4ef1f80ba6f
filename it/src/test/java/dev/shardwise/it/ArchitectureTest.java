package dev.shardwise.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.shardwise.rewriter.Rewriter;
import dev.shardwise.rewriter.catalog.ServerVersion;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The boundaries that {@code docs/architecture.md} draws. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ours("rewriter", "driver", "lint", "testkit", "demo"));

  @Test
  void theRewriterHasNoJdbcNoFilesAndNoThreads() {
    noClasses()
        .that()
        .resideInAPackage("dev.shardwise.rewriter..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.sql..", "java.net..", "java.nio.file..", "org.slf4j..")
                .or(type(Thread.class))
                .or(assignableTo(Executor.class))
                .or(assignableTo(Future.class)))
        .check(CLASSES);
  }

  @Test
  void itsStagesRunOneWay() {
    List<String> stages =
        List.of(
            "text",
            "syntax",
            "catalog",
            "dialect",
            "bind",
            "rel",
            "translate",
            "context",
            "layout",
            "hazard",
            "spelling",
            "distribute",
            "cost",
            "optimise",
            "recast",
            "check",
            "unparse",
            "emit",
            "planner");
    for (int at = 0; at < stages.size() - 1; at++) {
      usesNone(
          "rewriter." + stages.get(at),
          stages.stream().skip(at + 1).map(later -> "rewriter." + later).toArray(String[]::new));
    }
    for (String writer : List.of("unparse", "emit")) {
      usesNone(
          "rewriter." + writer,
          "rewriter.distribute",
          "rewriter.optimise",
          "rewriter.recast",
          "rewriter.check");
    }
    usesNone("rewriter.edit", "rewriter.catalog", "rewriter.bind", "rewriter.rel");
  }

  @Test
  void onlyTheWritersWriteSql() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            ours("rewriter.edit", "rewriter.unparse", "rewriter.emit", "rewriter.planner"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.shardwise.rewriter.edit")
        .check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"recast", "optimise", "cost"})
  void noRuleSeesText(String stage) {
    usesNone("rewriter." + stage, "rewriter.text", "rewriter.syntax");
  }

  /** An allow-list, so that a new package of the rewriter is closed to other modules by itself. */
  @Test
  void otherModulesUseNoStageOfTheRewriter() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.shardwise.rewriter..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.shardwise.rewriter..", "dev.shardwise.shaded..")
                .and(
                    not(resideInAnyPackage(ours("rewriter", "rewriter.catalog", "rewriter.text")))))
        .check(CLASSES);
  }

  /** {@code Rewriter} starts the planner, and the other public classes are values that it uses. */
  @Test
  void itsPackagesFormNoCycle() {
    slices()
        .assignedFrom(
            slicedBy(
                "dev.shardwise.rewriter",
                type -> type.isEquivalentTo(Rewriter.class) ? "start" : type.getPackageName()))
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"distribute", "cost", "optimise", "recast"})
  void theClassesThatDecideFormNoCycle(String stage) {
    slices()
        .assignedFrom(
            slicedBy("dev.shardwise.rewriter." + stage, type -> type.getName().split("\\$", -1)[0]))
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @Test
  void onlyTheDialectAsksForTheServersVersion() {
    noClasses()
        .that()
        .resideInAPackage("dev.shardwise.rewriter..")
        .and()
        .resideOutsideOfPackages(ours("rewriter.dialect", "rewriter.catalog"))
        .should()
        .callMethod(ServerVersion.class, "atLeast", int.class, int.class)
        .check(CLASSES);
  }

  private static SliceAssignment slicedBy(String within, Function<JavaClass, String> slice) {
    return new SliceAssignment() {
      @Override
      public SliceIdentifier getIdentifierOf(JavaClass type) {
        return type.getPackageName().startsWith(within)
            ? SliceIdentifier.of(slice.apply(type))
            : SliceIdentifier.ignore();
      }

      @Override
      public String getDescription() {
        return within;
      }
    };
  }

  @Test
  void onlySyntaxTouchesJsqlParser() {
    onlyUsedBy("..jsqlparser..", "dev.shardwise.rewriter.syntax");
  }

  @Test
  void theDriversLayersRunOneWay() {
    List<String> layers =
        List.of(
            "config",
            "lookup",
            "session",
            "schema",
            "statistics",
            "placement",
            "validation",
            "catalog",
            "planning",
            "execution",
            "jdbc");
    for (int at = 0; at < layers.size() - 1; at++) {
      usesNone(
          "driver." + layers.get(at),
          layers.stream().skip(at + 1).map(later -> "driver." + later).toArray(String[]::new));
    }
    usesNone("driver.placement.ledger", "driver.config", "driver.lookup", "driver.schema");
    usesNone("driver.execution", "driver.client", "driver.metrics");
    usesNone("driver.planning", "driver.jdbc", "driver.client", "driver.metrics");
    usesNone("driver.jdbc", "driver.client", "driver.metrics");
  }

  @Test
  void theDriverCompilesAgainstNoVendorDriver() {
    noClasses()
        .that()
        .resideInAPackage("dev.shardwise.driver..")
        .and()
        .resideOutsideOfPackages(ours("driver.client", "driver.vendor"))
        .should()
        .dependOnClassesThat(resideInAPackage("com.clickhouse.."))
        .check(CLASSES);
  }

  @Test
  void lintSharesTheDriversCatalogButNotItsWrappers() {
    usesNone("lint", "driver.jdbc", "driver.planning", "testkit");
  }

  @Test
  void eachFrameworkStaysInOnePackage() {
    onlyUsedBy("org.springframework..", "dev.shardwise.driver.spring");
    onlyUsedBy("io.micrometer..", "dev.shardwise.driver.metrics");
    onlyUsedBy("org.flywaydb..", "dev.shardwise.driver.flyway");
    onlyUsedBy("liquibase..", "dev.shardwise.driver.liquibase");
    onlyUsedBy("com.alibaba..", "dev.shardwise.driver.druid");
    onlyUsedBy("com.github.javaparser..", "dev.shardwise.lint.source");
    onlyUsedBy("com.sun.jna..", "dev.shardwise.testkit.backend");
  }

  @Test
  void theDemoUsesTheKitAsAUserWould() {
    usesNone("demo", "testkit.backend");
  }

  private static void usesNone(String user, String... forbidden) {
    noClasses()
        .that()
        .resideInAPackage("dev.shardwise." + user + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Arrays.stream(ours(forbidden)).map(name -> name + "..").toArray(String[]::new))
        .check(CLASSES);
  }

  private static void onlyUsedBy(String library, String user) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CLASSES);
  }

  private static String[] ours(String... packages) {
    return Arrays.stream(packages).map(name -> "dev.shardwise." + name).toArray(String[]::new);
  }
}
