package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundQuery.Role;
import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Naming;
import org.jspecify.annotations.Nullable;

/**
 * Where a SELECT of the tree comes from.
 *
 * @param select null for one that a rule has made
 * @param subject for one that a rule has made, the user's table that it stands for
 * @param asWritten whether the server gets the user's text for it, with edits
 * @param logical once it is planned, the SELECT without its exchanges
 * @param unordered if a rule has reordered its joins, the SELECT before that
 * @param naming how the user's names must be spelled for the tables as they are planned
 */
public record Origin(
    @Nullable BoundSelect select,
    @Nullable TableRef subject,
    Role role,
    boolean asWritten,
    @Nullable Block logical,
    @Nullable Block unordered,
    Naming naming) {
  static final Origin OURS =
      new Origin(null, null, Role.TABLE, false, null, null, Naming.UNCHANGED);

  public static Origin of(BoundSelect select) {
    return new Origin(select, null, select.query().role(), true, null, null, Naming.UNCHANGED);
  }

  static Origin about(TableRef subject) {
    return new Origin(null, subject, Role.TABLE, false, null, null, Naming.UNCHANGED);
  }

  public Origin unparsedAs(Role other) {
    return new Origin(select, subject, other, false, logical, unordered, naming);
  }

  public Origin planning(Block block) {
    return new Origin(select, subject, role, asWritten, block, unordered, naming);
  }

  public Origin reordering(Block block) {
    return new Origin(select, subject, role, asWritten, logical, block, naming);
  }

  public Origin spelled(Naming other) {
    return new Origin(select, subject, role, asWritten, logical, unordered, other);
  }
}
