-- Run on the first node. Database `annex_truth` holds the same rows as `annex`, on one node.
CREATE DATABASE annex_truth;

CREATE TABLE annex_truth.loan AS annex.loan_l;
INSERT INTO annex_truth.loan SELECT number % 60, number % 13 FROM numbers(90);
INSERT INTO annex.loan SELECT * FROM annex_truth.loan;
CREATE TABLE annex_truth.desk AS annex.desk_l;
INSERT INTO annex_truth.desk SELECT number * 2, number % 4 FROM numbers(60);
INSERT INTO annex.desk SELECT * FROM annex_truth.desk;
CREATE TABLE annex_truth.team AS annex.team_l;
INSERT INTO annex_truth.team SELECT number * 3, number % 4 FROM numbers(30);
INSERT INTO annex.team SELECT * FROM annex_truth.team;
CREATE TABLE annex_truth.vault AS annex.vault_l;
INSERT INTO annex_truth.vault SELECT number * 3, number % 5 FROM numbers(30);
INSERT INTO annex.vault SELECT * FROM annex_truth.vault;
CREATE TABLE annex_truth.tree AS annex.tree_l;
INSERT INTO annex_truth.tree SELECT number + 1, intDiv(number + 1, 3) FROM numbers(26);
INSERT INTO annex.tree SELECT * FROM annex_truth.tree;
CREATE TABLE annex_truth.poll AS annex.poll_l;
INSERT INTO annex_truth.poll SELECT number, number % 3 FROM numbers(120);
INSERT INTO annex.poll SELECT * FROM annex_truth.poll;
CREATE TABLE annex_truth.`odd name` AS annex.`odd name_l`;
INSERT INTO annex_truth.`odd name` SELECT number * 2, number FROM numbers(40);
INSERT INTO annex.`odd name` SELECT * FROM annex_truth.`odd name`;
CREATE TABLE annex_truth.login AS annex.login_l;
INSERT INTO annex_truth.login SELECT concat('s', toString(number)), number % 4 FROM numbers(40);
INSERT INTO annex.login SELECT * FROM annex_truth.login;
CREATE TABLE annex_truth.mail AS annex.mail_l;
INSERT INTO annex_truth.mail SELECT concat('s', toString(number * 2)), number % 5 FROM numbers(40);
INSERT INTO annex.mail SELECT * FROM annex_truth.mail;

CREATE VIEW annex_truth.top_passed AS SELECT id, score, course FROM truth.passed WHERE score > 60;
CREATE VIEW annex_truth.best AS SELECT id, max(score) AS best FROM truth.score GROUP BY id;
CREATE VIEW annex_truth.above AS SELECT id, score FROM truth.score WHERE score > {least:UInt32};
CREATE VIEW annex_truth.present AS SELECT id, cls FROM truth.student WHERE id IN (SELECT id FROM truth.passed);
CREATE TABLE annex_truth.scores (id UInt32, score UInt32) ENGINE = Merge(truth, '^score$');
CREATE TABLE annex_truth.ids (id UInt32) ENGINE = Merge(truth, '^(attendance|bus)$');
CREATE DICTIONARY annex_truth.holidays (day UInt64, label String) PRIMARY KEY day SOURCE(CLICKHOUSE(DB 'truth' TABLE 'holiday')) LAYOUT(FLAT()) LIFETIME(0);

CREATE TABLE annex_truth.tag AS annex.tag_l;
INSERT INTO annex_truth.tag SELECT concat('s', toString(number * 3)), number % 6 FROM numbers(30);
INSERT INTO annex.tag SELECT * FROM annex_truth.tag;
CREATE TABLE annex_truth.post AS annex.post_l;
INSERT INTO annex_truth.post SELECT concat('s', toString(number % 45)), number % 9 FROM numbers(70);
INSERT INTO annex.post SELECT * FROM annex_truth.post;
CREATE TABLE annex_truth.device AS annex.device_l;
INSERT INTO annex_truth.device SELECT reinterpretAsUUID(MD5(toString(number))), number % 5 FROM numbers(40);
INSERT INTO annex.device SELECT * FROM annex_truth.device;
CREATE TABLE annex_truth.ping AS annex.ping_l;
INSERT INTO annex_truth.ping SELECT reinterpretAsUUID(MD5(toString(10 + number % 45))), number % 11 FROM numbers(80);
INSERT INTO annex.ping SELECT * FROM annex_truth.ping;
CREATE TABLE annex_truth.stock AS annex.stock_l;
INSERT INTO annex_truth.stock SELECT number, number, number % 9 FROM numbers(60000) WHERE number % 10 != 3;
INSERT INTO annex.stock SELECT * FROM annex_truth.stock;
CREATE TABLE annex_truth.sink AS annex.sink_l;
-- Every row that will ever arrive.
CREATE VIEW annex_truth.arrival AS SELECT toUInt32(number) AS seq, seq AS id, if(seq % 7 = 0, NULL, seq) AS other FROM numbers(60000);
CREATE TABLE annex.inbox AS annex.arrival_l;
CREATE VIEW annex_truth.inbox AS SELECT * FROM annex_truth.arrival;

CREATE TABLE annex_truth.feed AS annex.feed;
CREATE MATERIALIZED VIEW annex_truth.mirror TO truth.score AS SELECT * FROM annex_truth.feed;
CREATE VIEW annex_truth.early AS SELECT day, label FROM truth.holiday WHERE day <= {last:UInt32};
CREATE VIEW annex_truth.ranked AS SELECT id, score, course FROM truth.score ORDER BY score DESC, id, course;
CREATE TABLE annex_truth.gate AS truth.score;
INSERT INTO annex_truth.gate SELECT * FROM truth.score;
CREATE TABLE annex_truth.tier AS annex.tier_l;
INSERT INTO annex_truth.tier SELECT number, number % 5 FROM numbers(60);
INSERT INTO annex.tier SELECT * FROM annex_truth.tier;

CREATE TABLE annex_truth.prize AS annex.prize;
INSERT INTO annex_truth.prize SELECT number, 1 + number % 9 FROM numbers(90);
INSERT INTO annex.prize SELECT * FROM annex_truth.prize;
CREATE TABLE annex_truth.picked AS annex.picked;
INSERT INTO annex_truth.picked SELECT number * 2, 1 + number % 7 FROM numbers(45);
INSERT INTO annex.picked SELECT * FROM annex_truth.picked;
CREATE DICTIONARY annex_truth.rounds (id UInt64, round UInt32) PRIMARY KEY id SOURCE(CLICKHOUSE(DB 'annex_truth' TABLE 'picked')) LAYOUT(HASHED()) LIFETIME(0);

CREATE TABLE annex_truth.plan AS annex.plan_l;
INSERT INTO annex_truth.plan SELECT number, number % 6, 1 FROM numbers(60);
INSERT INTO annex_truth.plan SELECT number * 2, number % 5, 2 FROM numbers(35);
INSERT INTO annex.plan SELECT * FROM annex_truth.plan;
