CREATE OR REPLACE VIEW spending ON CLUSTER ${cluster} AS
SELECT customer, sum(total) AS total FROM orders FINAL GROUP BY customer;
