package dev.shardwise.it.planner;

import dev.shardwise.it.Resources;
import dev.shardwise.rewriter.dialect.Fault;
import dev.shardwise.rewriter.dialect.Faults;
import java.util.List;

/**
 * One record of {@code hazards.txt}: one node answers {@code meant}, and a cluster does not give
 * that answer for {@code sql}.
 *
 * @param error the code that the cluster gives, or "wrong"
 */
public record FaultExample(Fault fault, String error, String sql, String meant) {
  public static List<FaultExample> all() {
    return Resources.records("planner/hazards.txt").stream().map(FaultExample::parse).toList();
  }

  private static FaultExample parse(String record) {
    List<String> lines = record.strip().lines().toList();
    String[] heading = lines.get(0).split(" ", -1);
    Fault fault =
        Faults.all().stream().filter(one -> one.id().equals(heading[0])).findFirst().orElseThrow();
    return new FaultExample(fault, heading[1], lines.get(1), lines.get(lines.size() - 1));
  }

  @Override
  public String toString() {
    return fault.id();
  }
}
