-- Kinds of table that the acceptance fixture lacks. Run on each node, after that fixture.
CREATE DATABASE annex;

CREATE TABLE annex.loan_l (id UInt32, book UInt32, due UInt64 ALIAS id * 2, renewal UInt64 ALIAS book + 1) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.loan AS annex.loan_l ENGINE = Distributed(main, annex, loan_l, id);
CREATE TABLE annex.desk_l (id UInt32, aisle UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.desk AS annex.desk_l ENGINE = Distributed('{cluster}', annex, desk_l, id);
CREATE TABLE annex.team_l (id UInt32, sport UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.team AS annex.team_l ENGINE = Distributed(pair, annex, team_l, id);
CREATE TABLE annex.vault_l (id UInt32, box UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.vault AS annex.vault_l ENGINE = Distributed(single, annex, vault_l, rand());
CREATE TABLE annex.tree_l (id UInt32, parent UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.tree AS annex.tree_l ENGINE = Distributed(main, annex, tree_l, id);
CREATE TABLE annex.poll_l (id UInt32, vote UInt32) ENGINE = MergeTree ORDER BY intHash32(id) SAMPLE BY intHash32(id);
CREATE TABLE annex.poll AS annex.poll_l ENGINE = Distributed(main, annex, poll_l, id);
CREATE TABLE annex.`odd name_l` (`the id` UInt32, `select` UInt32) ENGINE = MergeTree ORDER BY `the id`;
CREATE TABLE annex.`odd name` AS annex.`odd name_l` ENGINE = Distributed(main, annex, `odd name_l`, `the id`);
CREATE TABLE annex.login_l (name String, times UInt32) ENGINE = MergeTree ORDER BY name;
CREATE TABLE annex.login AS annex.login_l ENGINE = Distributed(main, annex, login_l, sipHash64(name));
CREATE TABLE annex.mail_l (owner String, unread UInt32) ENGINE = MergeTree ORDER BY owner;
CREATE TABLE annex.mail AS annex.mail_l ENGINE = Distributed(main, annex, mail_l, sipHash64(owner));

CREATE VIEW annex.top_passed AS SELECT id, score, course FROM school.passed WHERE score > 60;
CREATE VIEW annex.best AS SELECT id, max(score) AS best FROM school.score GROUP BY id;
CREATE VIEW annex.above AS SELECT id, score FROM school.score WHERE score > {least:UInt32};
CREATE VIEW annex.present AS SELECT id, cls FROM school.student WHERE id IN (SELECT id FROM school.passed);
CREATE TABLE annex.scores (id UInt32, score UInt32) ENGINE = Merge(school, '^score$');
CREATE TABLE annex.ids (id UInt32) ENGINE = Merge(school, '^(attendance|bus)$');
CREATE DICTIONARY annex.holidays (day UInt64, label String) PRIMARY KEY day SOURCE(CLICKHOUSE(DB 'school' TABLE 'holiday')) LAYOUT(FLAT()) LIFETIME(0);

-- Keys of other types.
CREATE TABLE annex.tag_l (tag LowCardinality(String), uses UInt32) ENGINE = MergeTree ORDER BY tag;
CREATE TABLE annex.tag AS annex.tag_l ENGINE = Distributed(main, annex, tag_l, sipHash64(tag));
CREATE TABLE annex.post_l (tag LowCardinality(String), likes UInt32) ENGINE = MergeTree ORDER BY tag;
CREATE TABLE annex.post AS annex.post_l ENGINE = Distributed(main, annex, post_l, sipHash64(tag));
CREATE TABLE annex.device_l (device UUID, model UInt32) ENGINE = MergeTree ORDER BY device;
CREATE TABLE annex.device AS annex.device_l ENGINE = Distributed(main, annex, device_l, cityHash64(device));
CREATE TABLE annex.ping_l (device UUID, delay UInt32) ENGINE = MergeTree ORDER BY device;
CREATE TABLE annex.ping AS annex.ping_l ENGINE = Distributed(main, annex, ping_l, cityHash64(device));

-- Where generated statements store their rows, each under its own query id.
CREATE TABLE annex.sink_l (id UInt32, n Int64, run String DEFAULT initialQueryID()) ENGINE = MergeTree ORDER BY run;
CREATE TABLE annex.sink AS annex.sink_l ENGINE = Distributed(main, annex, sink_l, id);

-- Tables that grow while they are read, and two that have a match for most of their rows.
CREATE TABLE annex.arrival_l (seq UInt32, id UInt32, other Nullable(UInt32)) ENGINE = MergeTree ORDER BY seq;
CREATE TABLE annex.arrival AS annex.arrival_l ENGINE = Distributed(main, annex, arrival_l, id);
CREATE TABLE annex.stock_l (id UInt32, other Nullable(UInt32), v UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.stock AS annex.stock_l ENGINE = Distributed(main, annex, stock_l, id);

-- Tables that stand for others.
CREATE TABLE annex.feed (id UInt32, score UInt32, course UInt32) ENGINE = Null;
CREATE MATERIALIZED VIEW annex.mirror TO school.score AS SELECT * FROM annex.feed;
CREATE VIEW annex.early AS SELECT day, label FROM school.holiday WHERE day <= {last:UInt32};
CREATE VIEW annex.ranked AS SELECT id, score, course FROM school.score ORDER BY score DESC, id, course;
CREATE TABLE annex.gate AS school.score ENGINE = Distributed(single, school, score);
CREATE TABLE annex.tier_l (id UInt32, level UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE annex.tier AS annex.tier_l ENGINE = Distributed(pair, annex, tier_mid, id);

-- Only the first node fills these.
CREATE TABLE annex.prize (id UInt32, points UInt32) ENGINE = Join(ANY, LEFT, id);
CREATE TABLE annex.picked (id UInt32, round UInt32) ENGINE = MergeTree ORDER BY id;
CREATE DICTIONARY annex.rounds (id UInt64, round UInt32) PRIMARY KEY id SOURCE(CLICKHOUSE(DB 'annex' TABLE 'picked')) LAYOUT(HASHED()) LIFETIME(0);

-- The versions of a row lie on several shards.
CREATE TABLE annex.plan_l (id UInt32, tariff UInt32, version UInt32) ENGINE = ReplacingMergeTree(version) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1, max_bytes_to_merge_at_min_space_in_pool = 1;
CREATE TABLE annex.plan AS annex.plan_l ENGINE = Distributed(main, annex, plan_l, id + version);
