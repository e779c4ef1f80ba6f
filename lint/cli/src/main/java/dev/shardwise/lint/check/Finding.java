package dev.shardwise.lint.check;

import dev.shardwise.lint.fix.Fix;
import dev.shardwise.lint.fix.Reach;
import dev.shardwise.lint.text.MappedText;
import dev.shardwise.lint.text.Place;
import dev.shardwise.rewriter.Decision;
import dev.shardwise.rewriter.PartialQueries;
import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.Severity;
import dev.shardwise.rewriter.Strategy;
import dev.shardwise.rewriter.text.Tokens;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A decision of the planner that deserves attention, at its place in the user's source.
 *
 * @param shape the statement without its literals and layout
 * @param suggestion the rewritten statement, when edits that mend this finding may stand in source
 * @param fix what {@code --fix} writes for the whole statement, if that clears this finding
 */
public record Finding(
    Place place,
    Decision decision,
    Severity severity,
    String message,
    String shape,
    Optional<String> suggestion,
    Fix fix) {
  static final Comparator<Finding> IN_ORDER =
      Comparator.comparing((Finding finding) -> finding.place.file().name())
          .thenComparing(finding -> finding.place.start())
          .thenComparing(Finding::rule);

  /** A finding that the planner had no part in. */
  static Finding of(Place place, Rule rule, String message) {
    Decision decision =
        new Decision(
            0,
            0,
            "",
            Strategy.KEEP,
            rule,
            message,
            false,
            PartialQueries.ZERO,
            PartialQueries.ZERO,
            0,
            List.of(),
            false);
    String shape = Tokens.of(MappedText.of(place).text()).shape();
    return new Finding(
        place, decision, rule.severity(), message, shape, Optional.empty(), Fix.NONE);
  }

  public Rule rule() {
    return decision.rule();
  }

  /** Stays the same when the statement moves, or its layout, letter case or literals change. */
  public String fingerprint() {
    // No word of the planner's goes in, since those may change between releases.
    String identity = rule().id() + "\n" + shape;
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256")
              .digest(identity.toLowerCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(digest, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  Finding with(Fix statementFix) {
    boolean clears =
        suggestion.isPresent() && (statementFix.reach() == Reach.OPTIMISED || !rule().optional());
    return clears
        ? new Finding(place, decision, severity, message, shape, suggestion, statementFix)
        : this;
  }
}
