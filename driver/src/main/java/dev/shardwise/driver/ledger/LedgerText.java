package dev.shardwise.driver.ledger;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32;

/** A ledger as it is published: lines of fields, under a checksum. See {@code docs/formats.md}. */
public final class LedgerText {
  public static final int VERSION = 1;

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
              replica.identity(),
              replica.startedAt(),
              replica.replicated(),
              replica.keyMayChange(),
              one.top()));
      one.placed()
          .forEach(
              (partition, runs) ->
                  runs.forEach(
                      run ->
                          body.append(
                              line("placed", partition, run.from(), run.to(), run.mutation()))));
      for (OpenPart open : one.open()) {
        body.append(
            line("open", open.part().name(), open.part().rows(), open.read(), open.misplaced()));
      }
    }
    return heading(body.toString()) + body;
  }

  /**
   * Reads what {@link #write} wrote for the same basis.
   *
   * @throws IllegalArgumentException saying why the text cannot be used
   */
  public static Ledger read(String basis, String text) {
    String body = text.substring(text.indexOf('\n') + 1);
    if (!text.startsWith(heading(body))) {
      throw new IllegalArgumentException("it is damaged, or of another version");
    }
    if (!body.startsWith(line("basis", basis))) {
      throw new IllegalArgumentException("the sharding key or the shards have changed since");
    }
    try {
      Ledger ledger = Ledger.EMPTY;
      for (String section : body.split("\n(?=replica )", -1)) {
        List<List<String>> lines = section.lines().map(LedgerText::fields).toList();
        ledger = section.startsWith("replica ") ? ledger.with(replica(lines)) : ledger;
      }
      return ledger;
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("a line of it lacks a field", e);
    }
  }

  private static ReplicaLedger replica(List<List<String>> lines) {
    SortedMap<String, List<Blocks>> placed = new TreeMap<>();
    List<OpenPart> open = new ArrayList<>();
    for (List<String> line : lines.subList(1, lines.size())) {
      long[] numbers = line.stream().skip(2).mapToLong(Long::parseLong).toArray();
      if (line.get(0).equals("placed")) {
        placed
            .computeIfAbsent(line.get(1), partition -> new ArrayList<>())
            .add(new Blocks(numbers[0], numbers[1], numbers[2]));
      } else {
        open.add(new OpenPart(Part.named(line.get(1), numbers[0]), numbers[1], numbers[2]));
      }
    }
    List<String> head = lines.get(0);
    Replica replica =
        new Replica(
            head.get(1),
            Integer.parseInt(head.get(2)),
            head.get(3),
            Long.parseLong(head.get(4)),
            Boolean.parseBoolean(head.get(5)),
            Boolean.parseBoolean(head.get(6)));
    return new ReplicaLedger(replica, Long.parseLong(head.get(7)), placed, open);
  }

  private static String heading(String body) {
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(StandardCharsets.UTF_8));
    return line("shardwise-placement", VERSION, checksum.getValue());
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
