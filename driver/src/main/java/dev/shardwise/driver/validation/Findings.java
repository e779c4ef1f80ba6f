package dev.shardwise.driver.validation;

import dev.shardwise.driver.placement.ProofSubject;
import dev.shardwise.driver.placement.Survey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a round found.
 *
 * @param broken the assumptions that it could not confirm
 * @param surveys for the tables whose placement it could look at
 */
record Findings(Set<Assumption> broken, Map<ProofSubject, Survey> surveys) {
  static final Findings NONE = new Findings(Set.of(), Map.of());

  Findings and(Findings other) {
    Set<Assumption> all = new HashSet<>(broken);
    all.addAll(other.broken);
    Map<ProofSubject, Survey> both = new HashMap<>(surveys);
    both.putAll(other.surveys);
    return new Findings(all, both);
  }
}
