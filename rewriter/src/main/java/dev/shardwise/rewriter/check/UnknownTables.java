package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.Relation;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Block;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Rel;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reports each table that nothing is known of. An IN or JOIN that reads one is left as it is. */
public final class UnknownTables {
  private UnknownTables() {}

  public static List<Finding> check(Context context) {
    List<Finding> findings = new ArrayList<>(0);
    boolean planned = context.hasInOrJoin();
    for (Block block :
        context.parts().stream().allMatch(part -> part.reads().unknown().isEmpty())
            ? List.<Block>of()
            : context.blocks()) {
      for (Rel.Source source : block.isOwnText() ? block.tablesAndSets() : List.<Rel.Source>of()) {
        boolean reported =
            !(source instanceof Rel.Derived derived)
                || (planned && !derived.subplan().first().isOwnText());
        for (Relation.Unknown unknown :
            reported ? source.reads().unknown() : Set.<Relation.Unknown>of()) {
          Site site = source.subject().text().own() ? source.subject().nameSite() : Site.STATEMENT;
          Reason reason = Phrase.TABLE_UNKNOWN.of(unknown.label(), unknown.problem());
          findings.add(
              planned
                  ? Finding.doubt(site, Rule.UNKNOWN_TABLE, Phrase.LEFT_AS_IT_IS.of(reason))
                  : Finding.note(site, Rule.UNKNOWN_TABLE, reason));
        }
      }
    }
    return findings;
  }
}
