CREATE TABLE student_l (id UInt32, name String) ENGINE = MergeTree ORDER BY id;
CREATE TABLE student AS student_l ENGINE = Distributed(main, school, student_l, id);

CREATE TABLE score_l (id UInt32, course UInt32, score UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE score AS score_l ENGINE = Distributed(main, school, score_l, id);

CREATE TABLE course_l (course UInt32, teacher String) ENGINE = MergeTree ORDER BY course;
CREATE TABLE course AS course_l ENGINE = Distributed(main, school, course_l, rand());
