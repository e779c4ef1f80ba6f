CREATE DATABASE IF NOT EXISTS ${db} ON CLUSTER '${cluster}';

CREATE TABLE ${db}.orders_l ON CLUSTER '{cluster}' (id UInt32, customer UInt32, version UInt32)
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/{database}/{table}', '{replica}', version)
ORDER BY id;

CREATE TABLE ${db}.orders ON CLUSTER ${cluster} AS ${db}.orders_l
ENGINE = Distributed('{cluster}', ${db}, orders_l, id);
