DROP TABLE orders ON CLUSTER ${cluster};
