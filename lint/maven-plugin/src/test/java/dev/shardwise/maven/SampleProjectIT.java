package dev.shardwise.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds a sample project with the Maven that runs this test. */
class SampleProjectIT {
  @TempDir Path scratch;

  private Path project;
  private Path repository;

  private record Build(int exitCode, String log) {}

  @BeforeEach
  void copySample() throws IOException {
    repository = ScratchRepository.create(scratch.resolve("repository"));
    project = Files.createDirectories(scratch.resolve("checkout/backend")).resolve("shop");
    Path sample = Path.of("src/test/resources/sample");
    try (Stream<Path> files = Files.walk(sample)) {
      for (Path file : files.toList()) {
        Files.copy(file, project.resolve(sample.relativize(file)));
      }
    }
  }

  @AfterEach
  void unlinkTheRepository() throws IOException {
    ScratchRepository.unlink(repository);
  }

  @Test
  void verifyFailsUntilTheSourcesAreFixed() throws Exception {
    Build broken = verify();
    assertThat(broken.exitCode()).as(broken.log()).isEqualTo(1);
    assertThat(broken.log())
        .contains("src/main/resources/mappers/OrderMapper.xml:5:49: error[double-distributed]")
        .contains("src/main/java/shop/Referrals.java:5:54: error[double-distributed]")
        .contains("BUILD FAILURE");
    assertThat(project.resolve("target/shardwise.sarif")).content().contains("OrderMapper.xml");

    Build fixing = verify("-Dshardwise.fix");
    assertThat(fixing.log()).contains("fixed 2 findings in 2 files", "BUILD SUCCESS");
    assertThat(project.resolve("src/main/resources/mappers/OrderMapper.xml"))
        .content()
        .contains("orders_local");

    assertThat(verify().log()).contains("No findings in 3 files.", "BUILD SUCCESS");
  }

  @Test
  void aPathThatDoesNotExistFailsTheBuildAndIsNamed() throws Exception {
    assertThat(verify("-Dshardwise.paths=src/mian").log())
        .contains("src/mian: no such file or folder", "BUILD FAILURE");
  }

  @Test
  void inAModuleAnnotationsStartTheirLinesAndNameFilesFromTheRepository() throws Exception {
    Path parent = project.getParent();
    Files.writeString(
        parent.resolve("pom.xml"),
        """
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>example</groupId><artifactId>backend</artifactId><version>1</version>
          <packaging>pom</packaging>
          <modules><module>shop</module></modules>
        </project>
        """);
    Path pom = project.resolve("pom.xml");
    Files.writeString(
        pom,
        Files.readString(pom)
            .replace("<format>sarif", "<format>github")
            .replace(
                "<output>target/shardwise.sarif</output>", "<baseline>baseline.json</baseline>"));

    assertThat(annotations(verifyIn(parent)))
        .singleElement(STRING)
        .startsWith("::error file=shop/src/main/resources/mappers/OrderMapper.xml,line=5,");

    Files.createDirectory(parent.resolveSibling(".git"));
    assertThat(annotations(verifyIn(parent)))
        .singleElement(STRING)
        .startsWith("::error file=backend/shop/src/main/resources/mappers/OrderMapper.xml,");
  }

  private static List<String> annotations(Build build) {
    assertThat(build.log()).contains("found sharding mistakes");
    return build.log().lines().filter(line -> line.startsWith("::")).toList();
  }

  private Build verify(String... options) throws IOException, InterruptedException {
    return verifyIn(project, options);
  }

  private Build verifyIn(Path folder, String... options) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("maven.home"), "bin", "mvn").toString());
    command.addAll(List.of("-B", "verify", "-Dmaven.repo.local=" + repository));
    command.add("-Dshardwise.version=" + ScratchRepository.VERSION);
    command.addAll(List.of(options));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().remove("MAVEN_PROJECTBASEDIR");
    Process maven = builder.start();
    String log = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Build(maven.waitFor(), log);
  }
}
