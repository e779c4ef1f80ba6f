ALTER TABLE orders_l ON CLUSTER ${cluster} ADD COLUMN total UInt32;
ALTER TABLE orders ON CLUSTER ${cluster} ADD COLUMN total UInt32;
