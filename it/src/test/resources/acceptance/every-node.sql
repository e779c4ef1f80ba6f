-- Run on each of the four nodes. The clusters are those of Fixture.java.
CREATE DATABASE school;

CREATE TABLE school.student_l (id UInt32, name String, cls UInt32, initial String MATERIALIZED left(name, 2)) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.student AS school.student_l ENGINE = Distributed(main, school, student_l, id);
CREATE TABLE school.score_l (id UInt32, score UInt32, course UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.score AS school.score_l ENGINE = Distributed(main, school, score_l, id);
CREATE TABLE school.fee_l (student_id UInt32, amount UInt32) ENGINE = MergeTree ORDER BY student_id;
CREATE TABLE school.fee AS school.fee_l ENGINE = Distributed(main, school, fee_l, student_id);
CREATE TABLE school.attendance_l (id UInt32, days UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.attendance AS school.attendance_l ENGINE = Distributed(main, school, attendance_l, cityHash64(id));
CREATE TABLE school.badge_l (id UInt32, kind UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.badge AS school.badge_l ENGINE = Distributed(main, school, badge_l, cityHash64(id));
CREATE TABLE school.course_l (course UInt32, title String, teacher UInt32) ENGINE = MergeTree ORDER BY course;
CREATE TABLE school.course AS school.course_l ENGINE = Distributed(main, school, course_l, rand());
CREATE TABLE school.enrolment_l (id UInt32, course UInt32, term UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.enrolment AS school.enrolment_l ENGINE = Distributed(main, school, enrolment_l, cityHash64(id, course));
CREATE TABLE school.grade_l (id UInt32, course UInt32, mark UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.grade AS school.grade_l ENGINE = Distributed(main, school, grade_l, cityHash64(id, course));
CREATE TABLE school.profile_l (id UInt32, city String, version UInt32) ENGINE = ReplacingMergeTree(version) ORDER BY id SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1, max_bytes_to_merge_at_min_space_in_pool = 1;
CREATE TABLE school.profile AS school.profile_l ENGINE = Distributed(main, school, profile_l, id);
CREATE TABLE school.debit_l (account Int32, amount UInt32) ENGINE = MergeTree ORDER BY account;
CREATE TABLE school.debit AS school.debit_l ENGINE = Distributed(main, school, debit_l, cityHash64(account));
CREATE TABLE school.credit_l (account Int64, amount UInt32) ENGINE = MergeTree ORDER BY account;
CREATE TABLE school.credit AS school.credit_l ENGINE = Distributed(main, school, credit_l, cityHash64(account));
CREATE TABLE school.mentor_l (id Nullable(UInt32), room UInt32) ENGINE = MergeTree ORDER BY room;
CREATE TABLE school.mentor AS school.mentor_l ENGINE = Distributed(main, school, mentor_l, rand());
CREATE TABLE school.locker_l (id UInt32, floor UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.locker AS school.locker_l ENGINE = Distributed(twin, school, locker_l, id);
CREATE TABLE school.bus_l (id UInt32, line UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.bus AS school.bus_l ENGINE = Distributed(reversed, school, bus_l, id);
CREATE TABLE school.meal_l (id UInt32, menu UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.meal AS school.meal_l ENGINE = Distributed(weighted, school, meal_l, id);
CREATE TABLE school.club_l (id UInt32, topic UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.club AS school.club_l ENGINE = Distributed(pair, school, club_l, id);
CREATE TABLE school.archive_l (id UInt32, year UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.archive AS school.archive_l ENGINE = Distributed(single, school, archive_l, id);
CREATE TABLE school.imported_l (id UInt32, origin UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE school.imported AS school.imported_l ENGINE = Distributed(main, school, imported_l, id);

-- Views, and tables that hold the same rows on every node.
CREATE VIEW school.passed AS SELECT id, score, course FROM school.score WHERE score > 40;
CREATE VIEW school.everyone AS SELECT * FROM school.student;
CREATE TABLE school.holiday (day UInt32, label String) ENGINE = MergeTree ORDER BY day;
INSERT INTO school.holiday SELECT number, concat('h', toString(number)) FROM numbers(4);
CREATE TABLE school.blocked (id UInt32) ENGINE = Set;
INSERT INTO school.blocked SELECT number * 7 FROM numbers(12);
CREATE TABLE school.class_name (cls UInt32, label String) ENGINE = Join(ANY, LEFT, cls);
INSERT INTO school.class_name SELECT number, concat('k', toString(number)) FROM numbers(5);
