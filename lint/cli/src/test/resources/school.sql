CREATE TABLE student_l (id UInt32, name String, cls UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE student AS student_l ENGINE = Distributed(main, school, student_l, id);
CREATE TABLE score_l (id UInt32, score UInt32, course UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE score AS score_l ENGINE = Distributed(main, school, score_l, id);
CREATE TABLE course_l (course UInt32, title String) ENGINE = MergeTree ORDER BY course;
CREATE TABLE course AS course_l ENGINE = Distributed(main, school, course_l, rand());
CREATE VIEW passed AS SELECT id, score FROM score WHERE score > 40;
CREATE TABLE `成绩_l` (`学号` UInt32) ENGINE = MergeTree ORDER BY `学号`;
CREATE TABLE `成绩` AS `成绩_l` ENGINE = Distributed(main, school, `成绩_l`, `学号`);
