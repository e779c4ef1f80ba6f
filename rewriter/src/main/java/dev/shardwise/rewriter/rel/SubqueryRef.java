package dev.shardwise.rewriter.rel;

import dev.shardwise.rewriter.bind.BoundSelect;
import dev.shardwise.rewriter.bind.Membership;
import dev.shardwise.rewriter.bind.Scalar;
import dev.shardwise.rewriter.bind.Text;
import dev.shardwise.rewriter.syntax.Expr;
import dev.shardwise.rewriter.syntax.Select.Place;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One IN, EXISTS or scalar subquery, apart from its operands and its plan. */
public final class SubqueryRef {
  /** What is asked of the rows. */
  public enum Kind {
    IN,
    /** {@code = ALL} and {@code != ANY}. */
    SINGLE_VALUE,
    EXISTS,
    SCALAR
  }

  private final Kind kind;
  private final @Nullable Scalar written;
  private final boolean shown;
  private final @Nullable String label;
  private final Site site;
  private final Set<Membership.Use> uses;

  /** {@code shown} is whether a label shows it, and {@code label} how, if that is known. */
  public SubqueryRef(Scalar written, boolean shown, @Nullable String label, Site site) {
    this(
        !(written instanceof Membership in)
            ? Kind.SCALAR
            : in.isExists() ? Kind.EXISTS : in.comparesRowByRow() ? Kind.IN : Kind.SINGLE_VALUE,
        written,
        shown,
        label,
        site,
        written instanceof Membership in ? in.uses() : Set.of());
  }

  private SubqueryRef(
      Kind kind,
      @Nullable Scalar written,
      boolean shown,
      @Nullable String label,
      Site site,
      Set<Membership.Use> uses) {
    this.kind = kind;
    this.written = written;
    this.shown = shown;
    this.label = label;
    this.site = site;
    this.uses = uses;
  }

  /** One that a rule adds to WHERE, for the sake of what stands at that site. */
  public static SubqueryRef ours(Kind kind, Site site) {
    return new SubqueryRef(
        kind, null, false, null, site, Set.of(new Membership.Use(Place.WHERE, false)));
  }

  /** An IN that takes its place. */
  public SubqueryRef asIn() {
    return new SubqueryRef(Kind.IN, null, false, null, site, uses);
  }

  public Kind kind() {
    return kind;
  }

  public boolean isScalar() {
    return kind == Kind.SCALAR;
  }

  public boolean isExists() {
    return kind == Kind.EXISTS;
  }

  /** Whether a row's result depends only on the right rows that equal it. */
  public boolean comparesRowByRow() {
    return kind == Kind.IN;
  }

  public boolean isNegated() {
    return written != null && written.written() instanceof Expr.In in && in.negated();
  }

  /** Whether it is {@code nullIn} or one of its kin. */
  public boolean matchesNull() {
    return written instanceof Membership in
        && in.written() instanceof Expr.In call
        && call.form() == Expr.In.Form.FUNCTION
        && in.text()
            .tokens()
            .value(call.operator().from())
            .toLowerCase(Locale.ROOT)
            .contains("null");
  }

  /** Null for one of ours. */
  public @Nullable Scalar written() {
    return written;
  }

  /** False for one in the body of a SQL function. */
  public boolean isWrittenIn(Block block) {
    BoundSelect select = block.origin();
    Text text =
        written instanceof Membership in
            ? in.text()
            : written instanceof Scalar.Subquery scalar ? scalar.query().text() : null;
    return text == null || (select == null ? text.own() : text.equals(select.text()));
  }

  public boolean isGlobalAsWritten() {
    return written instanceof Membership in && in.isGlobal();
  }

  /** Whether the user keeps it from being pushed down. */
  public boolean isPinned() {
    return written instanceof Membership in && in.isPinned();
  }

  public boolean showsInLabel() {
    return shown;
  }

  /** What a label calls its subquery, or null. */
  public @Nullable String label() {
    return label;
  }

  public Site site() {
    return site;
  }

  /** The clauses that compute it. */
  public Set<Membership.Use> uses() {
    return uses;
  }

  /** Outside any aggregate. */
  public boolean isIn(Place place) {
    return uses.contains(new Membership.Use(place, false));
  }

  public boolean isOnlyIn(Place place) {
    return uses.stream().allMatch(use -> use.place() == place);
  }

  public boolean isOnlyInWhere() {
    return isOnlyIn(Place.WHERE);
  }

  /** Whether WHERE or HAVING has it. */
  public boolean filters() {
    return isIn(Place.WHERE) || isIn(Place.HAVING);
  }

  /** Inside an aggregate too. */
  public boolean isInResultColumn() {
    return uses.stream().anyMatch(use -> use.place() == Place.ITEM);
  }
}
