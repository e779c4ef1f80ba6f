CREATE TABLE customer_local ON CLUSTER '{cluster}' (id UInt64, name String, referrer UInt64)
ENGINE = MergeTree ORDER BY id;
CREATE TABLE customer ON CLUSTER '{cluster}' AS customer_local
ENGINE = Distributed('{cluster}', currentDatabase(), customer_local, id);

CREATE TABLE orders_local ON CLUSTER '{cluster}' (customer_id UInt64, total UInt32)
ENGINE = MergeTree ORDER BY customer_id;
CREATE TABLE orders ON CLUSTER '{cluster}' AS orders_local
ENGINE = Distributed(main, currentDatabase(), orders_local, customer_id);
