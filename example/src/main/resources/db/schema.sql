CREATE TABLE student_l (id UInt32, name String) ENGINE = MergeTree ORDER BY id;
CREATE TABLE student AS student_l ENGINE = Distributed(main, school, student_l, id);

CREATE TABLE score_l (id UInt32, points UInt32) ENGINE = MergeTree ORDER BY id;
CREATE TABLE score AS score_l ENGINE = Distributed(main, school, score_l, id);
