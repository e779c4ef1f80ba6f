package dev.shardwise.driver.placement.ledger;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** A ledger as it is published: lines of fields, under a checksum. See {@code docs/formats.md}. */
public final class LedgerText {
  public static final int VERSION = 2;

  private LedgerText() {}

  /** {@code basis} is all that "in place" meant to the check. */
  public static String write(String basis, Ledger ledger) {
    StringBuilder body = new StringBuilder(line("basis", basis));
    for (ReplicaLedger one : ledger.replicas()) {
      Replica replica = one.replica();
      body.append(
          line(
              "replica",
              replica.server(),
              replica.shard(),
              replica.shards(),
              replica.identity(),
              replica.replicated(),
              replica.keyMayChange(),
              one.stamps()));
      for (PartCheck check : one.doubtingHiddenRows().checks()) {
        Part part = check.part();
        body.append(
            line("part", part.name(), part.rows(), part.stamp(), check.read(), check.misplaced()));
      }
    }
    return heading(VERSION, body.toString()) + body;
  }

  /**
   * Reads what {@link #write} wrote for the same basis.
   *
   * @throws IllegalArgumentException saying why the text cannot be used
   */
  public static Ledger read(String basis, String text) {
    Ledger ledger = Ledger.EMPTY;
    for (ReplicaLedger one : nodes(VERSION, basis, text, LedgerText::replica)) {
      ledger = ledger.with(one);
    }
    return ledger;
  }

  /** Reads the lines of each node, of which the first is its {@code replica} line. */
  static <T> List<T> nodes(
      int version, String basis, String text, Function<List<List<String>>, T> reader) {
    String body = text.substring(text.indexOf('\n') + 1);
    if (!text.startsWith(heading(version, body))) {
      throw new IllegalArgumentException("it is damaged, or of another version");
    }
    if (!body.startsWith(line("basis", basis))) {
      throw new IllegalArgumentException("the sharding key or the shards have changed since");
    }
    try {
      return Stream.of(body.split("\n(?=replica )", -1))
          .skip(1)
          .map(section -> section.lines().map(LedgerText::fields).toList())
          .map(reader)
          .toList();
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("a line of it lacks a field", e);
    }
  }

  static long[] numbers(List<String> line) {
    return line.stream().skip(2).mapToLong(Long::parseLong).toArray();
  }

  private static ReplicaLedger replica(List<List<String>> lines) {
    List<PartCheck> checks = new ArrayList<>();
    for (List<String> line : lines.subList(1, lines.size())) {
      long[] numbers = numbers(line);
      checks.add(
          new PartCheck(
              Part.named(line.get(1), numbers[0], numbers[1]),
              numbers[2],
              numbers[3],
              false,
              false));
    }
    List<String> head = lines.get(0);
    Replica replica =
        new Replica(
            head.get(1),
            Integer.parseInt(head.get(2)),
            Integer.parseInt(head.get(3)),
            head.get(4),
            Boolean.parseBoolean(head.get(5)),
            Boolean.parseBoolean(head.get(6)));
    return new ReplicaLedger(replica, head.get(7), checks);
  }

  private static String heading(int version, String body) {
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(StandardCharsets.UTF_8));
    return line("shardwise-placement", version, checksum.getValue());
  }

  private static String line(Object... fields) {
    return Arrays.stream(fields)
        .map(field -> URLEncoder.encode(field.toString(), StandardCharsets.UTF_8))
        .collect(Collectors.joining(" ", "", "\n"));
  }

  private static List<String> fields(String line) {
    return Arrays.stream(line.split(" ", -1))
        .map(field -> URLDecoder.decode(field, StandardCharsets.UTF_8))
        .toList();
  }
}
