package dev.shardwise.driver.planning;

import dev.shardwise.rewriter.Plan;

/** A plan, with what it rests on. */
record CachedPlan(Plan plan, Outcome outcome, PlanInputs context, Answers answers) {}
