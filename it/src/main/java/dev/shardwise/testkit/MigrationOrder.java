package dev.shardwise.testkit;

import dev.shardwise.testkit.MigrationFolder.File;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The order in which Flyway builds a new database: the latest baseline, the later versions, then
 * the repeatable migrations, with the callbacks of {@code migrate} around them.
 */
final class MigrationOrder {
  private static final Logger LOG = LoggerFactory.getLogger(MigrationOrder.class);
  private static final Pattern NAME = Pattern.compile("(.*?)(?:__(.*))?\\.(?i:sql)");
  private static final Pattern VERSIONED = Pattern.compile("[VBU]\\d+(?:[._]\\d+)*+");
  private static final Pattern CALLBACK =
      Pattern.compile(
          "(?:before|after)(?:Each)?Migrate|afterVersioned|beforeRepeatables|afterMigrateApplied");

  private final NavigableMap<BigInteger[], File> versions = new TreeMap<>(Arrays::compare);
  private final NavigableMap<BigInteger[], File> baselines = new TreeMap<>(Arrays::compare);
  private final Map<String, File> repeatables = new TreeMap<>();
  private final Map<String, Map<String, File>> callbacks = new HashMap<>();
  private final List<File> order = new ArrayList<>();

  private MigrationOrder() {}

  static List<File> of(MigrationFolder folder) {
    MigrationOrder migrations = new MigrationOrder();
    folder.sqlFiles().forEach(migrations::classify);
    if (migrations.versioned().isEmpty() && migrations.repeatables.isEmpty()) {
      throw new ClusterException(
          folder.name()
              + " has no migration. Flyway's are named like V1__init.sql or R__views.sql.");
    }
    return migrations.arrange();
  }

  private void classify(File file) {
    Matcher name = NAME.matcher(file.name());
    String kind = name.matches() ? name.group(1) : "";
    String description =
        kind.isEmpty() || name.group(2) == null ? "" : name.group(2).replace('_', ' ');
    if (VERSIONED.matcher(kind).matches()) {
      if (!kind.startsWith("U")) {
        add(
            kind.startsWith("B") ? baselines : versions,
            version(kind.substring(1)),
            file,
            "version");
      }
    } else if (kind.equals("R") && name.group(2) != null) {
      add(repeatables, description, file, "description");
    } else if (CALLBACK.matcher(kind).matches()) {
      add(callbacks.computeIfAbsent(kind, unused -> new TreeMap<>()), description, file, "name");
    } else {
      LOG.warn(
          "{} is left out: its name is not that of a migration, nor of a callback that the kit runs",
          file.path());
    }
  }

  /** 1, 01 and 1.0 are one version. */
  private static BigInteger[] version(String text) {
    BigInteger[] parts =
        Arrays.stream(text.split("[._]")).map(BigInteger::new).toArray(BigInteger[]::new);
    int length = parts.length;
    while (length > 1 && parts[length - 1].signum() == 0) {
      length--;
    }
    return Arrays.copyOf(parts, length);
  }

  private static <K> void add(Map<K, File> files, K key, File file, String what) {
    File other = files.put(key, file);
    if (other != null) {
      throw new ClusterException(
          "%s and %s have the same %s".formatted(other.path(), file.path(), what));
    }
  }

  private List<File> versioned() {
    Map.Entry<BigInteger[], File> baseline = baselines.lastEntry();
    if (baseline == null) {
      return List.copyOf(versions.values());
    }
    List<File> files = new ArrayList<>(List.of(baseline.getValue()));
    files.addAll(versions.tailMap(baseline.getKey(), false).values());
    return files;
  }

  private List<File> arrange() {
    call("beforeMigrate");
    migrate(versioned());
    call("afterVersioned");
    if (!repeatables.isEmpty()) {
      call("beforeRepeatables");
      migrate(repeatables.values());
    }
    call("afterMigrateApplied");
    call("afterMigrate");
    return order;
  }

  private void migrate(Collection<File> files) {
    for (File file : files) {
      call("beforeEachMigrate");
      order.add(file);
      call("afterEachMigrate");
    }
  }

  private void call(String event) {
    order.addAll(callbacks.getOrDefault(event, Map.of()).values());
  }
}
