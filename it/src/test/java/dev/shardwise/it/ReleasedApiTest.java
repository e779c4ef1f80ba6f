package dev.shardwise.it;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javassist.ClassPool;
import javassist.CtClass;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that was written or compiled against the release must work with this build. */
class ReleasedApiTest {
  /** Made by {@code bin/api-baseline}. Its classes are the public API. */
  private static final File RELEASE = new File("src/test/resources/released-api.jar");

  private interface Change {
    void to(CtClass type) throws Exception;
  }

  @TempDir Path folder;

  @Test
  void thisBuildKeepsTheReleasedApi() throws IOException {
    assertThat(breaksIn(built())).isEmpty();
  }

  @Test
  void aLostClassIsCaughtInEachModule() throws IOException {
    Map<String, byte[]> classes = built();
    List<String> lost = List.of("driver.ShardwiseDataSource", "lint.Main", "testkit.Shard");
    lost.forEach(name -> classes.remove(file(name)));

    assertThat(breaksIn(classes)).contains("REMOVED CLASS").contains(lost);
  }

  @Test
  void aLostMethodIsCaught() throws Exception {
    Change change = type -> type.removeMethod(type.getDeclaredMethod("acceptsURL"));

    assertThat(breaksIn(builtWith("driver.ShardwiseDriver", change)))
        .contains("REMOVED METHOD", "acceptsURL(");
  }

  /** japicmp's report of the classes that are not compatible, in binary or in source. */
  private String breaksIn(Map<String, byte[]> classes) throws IOException {
    Path jar = folder.resolve("built.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
        out.putNextEntry(new ZipEntry(entry.getKey()));
        out.write(entry.getValue());
      }
    }
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    // A private class of the release may implement an interface that is no part of the API.
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<JApiClass> broken =
        new ArrayList<>(
            new JarArchiveComparator(options)
                .compare(
                    new JApiCmpArchive(RELEASE, "release"),
                    new JApiCmpArchive(jar.toFile(), "build")));
    broken.removeIf(type -> type.isBinaryCompatible() && type.isSourceCompatible());
    japicmp.config.Options report = japicmp.config.Options.newDefault();
    report.setOutputOnlyModifications(true);
    return broken.isEmpty() ? "" : new StdoutOutputGenerator(report, broken).generate();
  }

  /** This build's class files, for each name that the release has. */
  private static Map<String, byte[]> built() throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (ZipFile release = new ZipFile(RELEASE)) {
      for (String name : release.stream().map(ZipEntry::getName).toList()) {
        try (InputStream in = ReleasedApiTest.class.getResourceAsStream("/" + name)) {
          if (in != null) {
            classes.put(name, in.readAllBytes());
          }
        }
      }
    }
    return classes;
  }

  private static Map<String, byte[]> builtWith(String name, Change change) throws Exception {
    Map<String, byte[]> classes = built();
    CtClass type = new ClassPool(true).makeClass(new ByteArrayInputStream(classes.get(file(name))));
    change.to(type);
    classes.put(file(name), type.toBytecode());
    return classes;
  }

  private static String file(String name) {
    return "dev/shardwise/" + name.replace('.', '/') + ".class";
  }
}
