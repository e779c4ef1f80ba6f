package dev.shardwise.rewriter.check;

import dev.shardwise.rewriter.Rule;
import dev.shardwise.rewriter.bind.BoundQuery;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.context.Context;
import dev.shardwise.rewriter.dialect.Setting;
import dev.shardwise.rewriter.reason.Phrase;
import dev.shardwise.rewriter.reason.Reason;
import dev.shardwise.rewriter.rel.Finding;
import dev.shardwise.rewriter.rel.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Views and mutations outlive any plan, so they get findings and never an edit. */
public final class StoredDefinitions {
  private StoredDefinitions() {}

  /**
   * For the SELECT of a view, as it would be planned in a query. A query over it is planned too.
   */
  public static List<Finding> ofView(List<Finding> asQuery) {
    return asDoubts(asQuery, Phrase.VIEW_NOT_REWRITTEN, Finding::isWrong);
  }

  /** The same for a refreshable view, whose query the server runs by itself. */
  public static List<Finding> ofRefreshableView(Context context, List<Finding> asQuery) {
    boolean denies =
        !context.server().makesEverythingGlobal()
            && context.settings().values(Setting.DISTRIBUTED_PRODUCT_MODE).equals(Set.of("deny"));
    return asDoubts(
        asQuery,
        Phrase.REFRESH_NOT_REWRITTEN,
        one -> one.wrongAsWritten() || (denies && one.rule() == Rule.DOUBLE_DISTRIBUTED));
  }

  private static List<Finding> asDoubts(
      List<Finding> asQuery, Phrase phrase, Predicate<Finding> wrong) {
    return asQuery.stream()
        .filter(Finding::isProblem)
        .map(
            one ->
                doubt(one.site(), phrase.of(one.rule().id(), one.reason()))
                    .priced(one.price())
                    .wrongAsWritten(wrong.test(one)))
        .toList();
  }

  /** For the Distributed tables that a mutation reads. */
  public static List<Finding> ofMutation(BoundQuery command) {
    return distributedReads(command, Phrase.EVERY_REPLICA_RUNS_IT.of());
  }

  /** For a subquery in other DDL, such as a column's default. */
  public static List<Finding> ofExpression(BoundQuery query) {
    return query.readsShards()
        ? List.of(doubt(Site.of(query.first(), "subquery"), Phrase.EVERY_REPLICA_RUNS_IT.of()))
        : List.of();
  }

  /** The first table stands for the inserted block. Every other is read in full for each insert. */
  public static List<Finding> ofMaterializedView(BoundQuery query) {
    return distributedReads(query, Phrase.READ_FOR_EVERY_BLOCK.of());
  }

  private static List<Finding> distributedReads(BoundQuery query, Reason reason) {
    List<Finding> doubts = new ArrayList<>(0);
    for (BoundSelect select : query.branches()) {
      select.joins().stream()
          .filter(step -> step.right().relation().readsShards())
          .forEach(step -> doubts.add(doubt(Site.of(step), reason)));
      BoundQuery source =
          select.inputs().isEmpty() ? null : select.inputs().get(0).relation().query();
      if (source != null && source.text().own() && source.readers().size() == 1) {
        doubts.addAll(distributedReads(source, reason));
      }
      select.memberships().stream()
          .filter(in -> in.right().readsShards())
          .forEach(
              in ->
                  doubts.add(
                      doubt(in.text().own() ? Site.of(in) : Site.of(select, "SELECT"), reason)));
      select.subqueries().stream()
          .map(Scalar.Subquery::query)
          .filter(scalar -> scalar.readsShards())
          .forEach(
              scalar ->
                  doubts.add(
                      doubt(
                          Site.of(scalar.text().own() ? scalar.first() : select, "subquery"),
                          reason)));
    }
    return doubts;
  }

  private static Finding doubt(Site site, Reason reason) {
    return Finding.doubt(site, Rule.STORED_DISTRIBUTED_SUBQUERY, reason);
  }
}
