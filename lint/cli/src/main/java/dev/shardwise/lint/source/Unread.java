package dev.shardwise.lint.source;

import dev.shardwise.lint.text.Place;

/** SQL, or what may be SQL, that cannot be handed to the planner. */
public record Unread(Place place, String reason) {}
