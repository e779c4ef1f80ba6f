package dev.shardwise.lint.fix;

import dev.shardwise.lint.source.Query;
import dev.shardwise.lint.source.Variant;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.lint.text.Segment;
import dev.shardwise.lint.text.SourceFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses fixes that agree. One piece of source can be part of many statements: through the
 * branches of a mapper, an included fragment, or a constant. It is changed only if all of them want
 * that.
 */
public final class Fixer {
  private final Map<Query, Proposal> proposals;

  private record Claim(Replacement replacement, Set<Proposal> owners) {}

  private Fixer(Map<Query, Proposal> proposals) {
    this.proposals = proposals;
  }

  /**
   * Finds the fixes.
   *
   * @param proposals those of the queries to fix
   * @param all every query, including those that must stay as they are
   * @param pinned other text that must stay as it is
   */
  public static Map<Query, Fix> fixes(
      Map<Query, Proposal> proposals, List<Query> all, List<MappedText> pinned) {
    Fixer fixer = new Fixer(proposals);
    List<Query> sharing = all.stream().filter(Query::mayShareText).toList();
    Set<Proposal> disputed;
    do {
      disputed = fixer.disputed(sharing, pinned);
      disputed.forEach(Proposal::retreat);
    } while (!disputed.isEmpty());
    Map<Query, Fix> fixes = new HashMap<>();
    fixer.proposals.forEach((query, proposal) -> fixes.put(query, proposal.fix()));
    return fixes;
  }

  private Set<Proposal> disputed(List<Query> queries, List<MappedText> pinned) {
    Map<SourceFile, NavigableMap<Integer, List<Claim>>> claims = claims(queries);
    if (claims.isEmpty()) {
      return Set.of();
    }
    Stream<Claim> againstQueries =
        queries.parallelStream()
            .flatMap(query -> wantedBy(query).entrySet().stream())
            .flatMap(wish -> unwanted(wish.getKey().text(), wish.getValue(), claims).stream());
    Stream<Claim> againstPins =
        pinned.stream().flatMap(text -> unwanted(text, List.of(), claims).stream());
    return Stream.concat(againstQueries, againstPins)
        .flatMap(claim -> claim.owners.stream())
        .collect(Collectors.toSet());
  }

  private Map<Variant, List<Replacement>> wantedBy(Query query) {
    Proposal proposal = proposals.get(query);
    if (proposal != null && !proposal.wanted().isEmpty()) {
      return proposal.wanted();
    }
    Map<Variant, List<Replacement>> nothing = new HashMap<>();
    query.samples().variants().forEach(variant -> nothing.put(variant, List.of()));
    return nothing;
  }

  /** The claims of each file, under each offset of their anchors. */
  private Map<SourceFile, NavigableMap<Integer, List<Claim>>> claims(List<Query> queries) {
    Map<Replacement, Set<Proposal>> owners = new HashMap<>();
    for (Query query : queries) {
      Proposal proposal = proposals.get(query);
      for (Replacement replacement :
          (proposal == null ? Fix.NONE : proposal.fix()).replacements()) {
        owners.computeIfAbsent(replacement, key -> new HashSet<>()).add(proposal);
      }
    }
    Map<SourceFile, NavigableMap<Integer, List<Claim>>> claims = new HashMap<>();
    owners.forEach(
        (replacement, proposers) -> {
          Place anchor = replacement.anchor();
          NavigableMap<Integer, List<Claim>> inFile =
              claims.computeIfAbsent(anchor.file(), file -> new TreeMap<>());
          Claim claim = new Claim(replacement, proposers);
          for (int at = anchor.start(); at < anchor.end(); at++) {
            inFile.computeIfAbsent(at, key -> new ArrayList<>()).add(claim);
          }
        });
    return claims;
  }

  /** The claims that would change a text more often than it wants; it may hold a piece twice. */
  private static List<Claim> unwanted(
      MappedText text,
      List<Replacement> wanted,
      Map<SourceFile, NavigableMap<Integer, List<Claim>>> claims) {
    List<Replacement> left = new ArrayList<>(wanted);
    List<Claim> unwanted = new ArrayList<>();
    for (Segment segment : text.segments()) {
      Place source = segment.source();
      claims
          .getOrDefault(source.file(), Collections.emptyNavigableMap())
          .subMap(source.start(), source.end())
          .values()
          .stream()
          .flatMap(List::stream)
          .distinct()
          .forEach(
              claim -> {
                if (!left.remove(claim.replacement)) {
                  unwanted.add(claim);
                }
              });
    }
    return unwanted;
  }
}
