package dev.shardwise.rewriter.plan;

/** A strategy under trial is not right here. The message is a clause that can follow "because". */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String because) {
    super(because, null, false, false);
  }

  String because() {
    return String.valueOf(getMessage());
  }
}
