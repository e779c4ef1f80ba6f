INSERT INTO orders (id, customer, version, total)
VALUES (1, 7, 2, 10), (1, 7, 1, 99), (2, 7, 1, 20), (3, 8, 1, 40);
SYSTEM SYNC REPLICA ON CLUSTER ${cluster} ${db}.orders_l;
