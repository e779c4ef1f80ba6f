package dev.shardwise.lint.source;

import dev.shardwise.lint.template.Condition;
import dev.shardwise.lint.template.Tag;
import dev.shardwise.lint.text.Place;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds one statement's template from its text and tags, in their order. A block may have opened
 * before the statement, or end after it.
 */
final class Branches {
  private final Deque<Block> open = new ArrayDeque<>();
  private final Place statement;
  private Block outermost = new Block(null);
  private Known known = Known.EVERYTHING;

  /** The branches of one block so far: each has a tag, and a text. */
  private static final class Block {
    final List<@Nullable Tag> tags = new ArrayList<>();
    final List<List<Template>> bodies = new ArrayList<>();

    Block(@Nullable Tag opener) {
      branch(opener);
    }

    void branch(@Nullable Tag tag) {
      tags.add(tag);
      bodies.add(new ArrayList<>());
    }
  }

  Branches(Place statement) {
    this.statement = statement;
  }

  void add(Template part) {
    List<List<Template>> bodies = innermost().bodies;
    bodies.get(bodies.size() - 1).add(part);
  }

  void add(Tag tag) {
    switch (tag.kind()) {
      case IF, LOOP, BLOCK -> open.push(new Block(tag));
      case ELSE, ELSE_IF -> innermost().branch(tag);
      case END -> close();
      case INCLUDE -> {
        if (isInside(tag)) {
          add(Template.unknown(Place.at(statement.file(), tag.start())));
        }
      }
      default -> {}
    }
    if (tag.kind() == Tag.Kind.LOOP) {
      known = known.least(Known.TABLES);
    }
  }

  Query finish(Known around, ScriptSession session, boolean mayBeIncomplete) {
    while (!open.isEmpty()) {
      Tag opener = innermost().tags.get(0);
      if (opener != null && isInside(opener)) {
        // The statement ends in one branch, so the other branches have other endings.
        known = Known.TOO_LITTLE;
      }
      close();
    }
    return new Query(statement, of(outermost, 0), known.least(around), session, mayBeIncomplete);
  }

  private boolean isInside(Tag tag) {
    return tag.start() >= statement.start() && tag.start() < statement.end();
  }

  private Block innermost() {
    return open.isEmpty() ? outermost : open.getFirst();
  }

  private void close() {
    Template whole = of(innermost(), 0);
    if (open.pollFirst() == null) {
      outermost = new Block(null);
    }
    add(whole);
  }

  /** The block from that branch on. A loop counts as run once. */
  private Template of(Block block, int branch) {
    if (branch == block.tags.size()) {
      return Template.NOTHING;
    }
    Tag tag = block.tags.get(branch);
    Template body = new Template.Sequence(block.bodies.get(branch));
    Template otherwise = of(block, branch + 1);
    if (tag == null || (tag.kind() != Tag.Kind.IF && tag.kind() != Tag.Kind.ELSE_IF)) {
      return branch + 1 == block.tags.size()
          ? body
          : new Template.Choice("block " + block.tags.get(branch + 1), List.of(body, otherwise));
    }
    Condition condition = Condition.of(tag);
    Optional<Boolean> holds =
        open.stream()
            .flatMap(around -> Stream.ofNullable(around.tags.get(0)))
            .filter(opener -> opener.kind() == Tag.Kind.LOOP)
            .flatMap(loop -> condition.inOnlyRoundOf(loop).stream())
            .findFirst();
    if (holds.isPresent()) {
      return holds.get() ? body : otherwise;
    }
    return new Template.Choice(
        condition.text(),
        condition.negated() ? List.of(otherwise, body) : List.of(body, otherwise));
  }
}
