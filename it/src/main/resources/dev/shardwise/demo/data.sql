INSERT INTO student SELECT number, concat('student ', toString(number)) FROM numbers(1000);

-- Nobody takes the last five of the 30 courses.
INSERT INTO score
SELECT number % 1000, intHash32(number) % 25, intHash32(number + 1) % 101 FROM numbers(5000);

INSERT INTO course SELECT number, ['Ada', 'Alan', 'Grace'][number % 3 + 1] FROM numbers(30);
