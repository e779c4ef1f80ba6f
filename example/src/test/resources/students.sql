INSERT INTO student VALUES (1, 'Ada'), (2, 'Alan'), (3, 'Grace');
INSERT INTO score VALUES (1, 90), (1, 5), (2, 60), (3, 70), (3, 10);
