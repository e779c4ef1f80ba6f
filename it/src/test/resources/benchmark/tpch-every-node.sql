-- The TPC-H schema, less the columns that no query with a join or an IN reads. Run on each node.
-- Each large table is placed by the first column of its primary key; every node has the two small ones.
CREATE DATABASE tpch;
CREATE TABLE tpch.supplier_l (s_suppkey UInt32, s_name String, s_address String, s_nationkey UInt32, s_phone String, s_acctbal Decimal(15, 2), s_comment String) ENGINE = MergeTree ORDER BY s_suppkey;
CREATE TABLE tpch.supplier AS tpch.supplier_l ENGINE = Distributed(main, tpch, supplier_l, s_suppkey);
CREATE TABLE tpch.part_l (p_partkey UInt32, p_name String, p_mfgr String, p_brand String, p_type String, p_size Int32, p_container String, p_retailprice Decimal(15, 2)) ENGINE = MergeTree ORDER BY p_partkey;
CREATE TABLE tpch.part AS tpch.part_l ENGINE = Distributed(main, tpch, part_l, p_partkey);
CREATE TABLE tpch.partsupp_l (ps_partkey UInt32, ps_suppkey UInt32, ps_availqty Int32, ps_supplycost Decimal(15, 2)) ENGINE = MergeTree ORDER BY (ps_partkey, ps_suppkey);
CREATE TABLE tpch.partsupp AS tpch.partsupp_l ENGINE = Distributed(main, tpch, partsupp_l, ps_partkey);
CREATE TABLE tpch.customer_l (c_custkey UInt32, c_name String, c_address String, c_nationkey UInt32, c_phone String, c_acctbal Decimal(15, 2), c_mktsegment String, c_comment String) ENGINE = MergeTree ORDER BY c_custkey;
CREATE TABLE tpch.customer AS tpch.customer_l ENGINE = Distributed(main, tpch, customer_l, c_custkey);
CREATE TABLE tpch.orders_l (o_orderkey UInt32, o_custkey UInt32, o_orderstatus String, o_totalprice Decimal(15, 2), o_orderdate Date, o_orderpriority String, o_shippriority Int32, o_comment String) ENGINE = MergeTree ORDER BY o_orderkey;
CREATE TABLE tpch.orders AS tpch.orders_l ENGINE = Distributed(main, tpch, orders_l, o_orderkey);
CREATE TABLE tpch.lineitem_l (l_orderkey UInt32, l_partkey UInt32, l_suppkey UInt32, l_linenumber Int32, l_quantity Decimal(15, 2), l_extendedprice Decimal(15, 2), l_discount Decimal(15, 2), l_returnflag String, l_shipdate Date, l_commitdate Date, l_receiptdate Date, l_shipinstruct String, l_shipmode String) ENGINE = MergeTree ORDER BY (l_orderkey, l_linenumber);
CREATE TABLE tpch.lineitem AS tpch.lineitem_l ENGINE = Distributed(main, tpch, lineitem_l, l_orderkey);
CREATE TABLE tpch.region (r_regionkey UInt32, r_name String) ENGINE = MergeTree ORDER BY r_regionkey;
INSERT INTO tpch.region VALUES (0, 'AFRICA'), (1, 'AMERICA'), (2, 'ASIA'), (3, 'EUROPE'), (4, 'MIDDLE EAST');
CREATE TABLE tpch.nation (n_nationkey UInt32, n_name String, n_regionkey UInt32) ENGINE = MergeTree ORDER BY n_nationkey;
INSERT INTO tpch.nation VALUES
  (0, 'ALGERIA', 0), (1, 'ARGENTINA', 1), (2, 'BRAZIL', 1), (3, 'CANADA', 1), (4, 'EGYPT', 4),
  (5, 'ETHIOPIA', 0), (6, 'FRANCE', 3), (7, 'GERMANY', 3), (8, 'INDIA', 2), (9, 'INDONESIA', 2),
  (10, 'IRAN', 4), (11, 'IRAQ', 4), (12, 'JAPAN', 2), (13, 'JORDAN', 4), (14, 'KENYA', 0),
  (15, 'MOROCCO', 0), (16, 'MOZAMBIQUE', 0), (17, 'PERU', 1), (18, 'CHINA', 2), (19, 'ROMANIA', 3),
  (20, 'SAUDI ARABIA', 4), (21, 'VIETNAM', 2), (22, 'RUSSIA', 3), (23, 'UNITED KINGDOM', 3), (24, 'UNITED STATES', 1);
