package dev.shardwise.rewriter.dialect;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every known {@link Fault}. {@code HazardsIT} fails when the server no longer has one. */
public final class Faults {
  private static final List<Fault> ALL =
      Stream.of(
              SharedFaults.ALL.stream(),
              NewAnalyzerFaults.ALL.stream().map(fault -> fault.in(Fault.Analyzer.NEW)),
              OldAnalyzerFaults.ALL.stream().map(fault -> fault.in(Fault.Analyzer.OLD)))
          .flatMap(part -> part)
          .toList();
  private static final Map<Fault.Step, List<Fault>> BY_STEP =
      ALL.stream()
          .sorted(Comparator.comparing(fault -> !fault.isSilent()))
          .collect(Collectors.groupingBy(Fault::step));

  private Faults() {}

  public static List<Fault> all() {
    return ALL;
  }

  /** The silent ones first. */
  static List<Fault> of(Fault.Step step) {
    return BY_STEP.getOrDefault(step, List.of());
  }
}
