-- Generated data with TPC-H's proportions and value ranges; it is not dbgen's. Run on the first node.
-- ${n} stands for n times the scale: scale 1 is TPC-H's scale factor 0.1. `tpch_truth` is the one-node copy.
CREATE DATABASE tpch_truth;
CREATE TABLE tpch_truth.supplier AS tpch.supplier_l;
CREATE TABLE tpch_truth.part AS tpch.part_l;
CREATE TABLE tpch_truth.partsupp AS tpch.partsupp_l;
CREATE TABLE tpch_truth.customer AS tpch.customer_l;
CREATE TABLE tpch_truth.orders AS tpch.orders_l;
CREATE TABLE tpch_truth.lineitem AS tpch.lineitem_l;
CREATE TABLE tpch_truth.region ENGINE = MergeTree ORDER BY r_regionkey AS SELECT * FROM tpch.region;
CREATE TABLE tpch_truth.nation ENGINE = MergeTree ORDER BY n_nationkey AS SELECT * FROM tpch.nation;

INSERT INTO tpch_truth.supplier
WITH number + 1 AS k, cityHash64(k, 's') % 25 AS nation
SELECT k, concat('Supplier#', leftPad(toString(k), 9, '0')), hex(cityHash64(k, 1)), nation,
  concat(toString(nation + 10), '-', toString(1000000 + cityHash64(k, 2) % 9000000)),
  toDecimal64(toInt64(cityHash64(k, 3) % 1099999) - 99999, 2) / 100,
  if(k % 200 = 7, 'Customer files Complaints', hex(sipHash128(k)))
FROM numbers(${1000});

INSERT INTO tpch_truth.part
WITH number + 1 AS k, 1 + cityHash64(k, 1) % 5 AS maker
SELECT k,
  arrayStringConcat(arrayMap(i -> transform(cityHash64(k, i, 'name') % 92 AS word, [0, 1], ['green', 'forest'], concat('hue', toString(word))), range(5)), ' '),
  concat('Manufacturer#', toString(maker)),
  concat('Brand#', toString(maker), toString(1 + cityHash64(k, 2) % 5)),
  concat(['STANDARD', 'SMALL', 'MEDIUM', 'LARGE', 'ECONOMY', 'PROMO'][1 + cityHash64(k, 3) % 6], ' ',
    ['ANODIZED', 'BURNISHED', 'PLATED', 'POLISHED', 'BRUSHED'][1 + cityHash64(k, 4) % 5], ' ',
    ['TIN', 'NICKEL', 'BRASS', 'STEEL', 'COPPER'][1 + cityHash64(k, 5) % 5]),
  1 + cityHash64(k, 6) % 50,
  concat(['SM', 'LG', 'MED', 'JUMBO', 'WRAP'][1 + cityHash64(k, 7) % 5], ' ',
    ['CASE', 'BOX', 'BAG', 'JAR', 'PKG', 'PACK', 'CAN', 'DRUM'][1 + cityHash64(k, 8) % 8]),
  toDecimal64(90000 + intDiv(k, 10) % 20001 + 100 * (k % 1000), 2) / 100
FROM numbers(${20000});

INSERT INTO tpch_truth.partsupp
WITH intDiv(number, 4) + 1 AS k
SELECT k, 1 + (cityHash64(k) % ${1000} + (number % 4) * intDiv(${1000}, 4)) % ${1000},
  1 + cityHash64(number, 1) % 9999, toDecimal64(100 + cityHash64(number, 2) % 99901, 2) / 100
FROM numbers(4 * ${20000});

INSERT INTO tpch_truth.customer
WITH number + 1 AS k, cityHash64(k, 'c') % 25 AS nation
SELECT k, concat('Customer#', leftPad(toString(k), 9, '0')), hex(cityHash64(k, 4)), nation,
  concat(toString(nation + 10), '-', toString(1000000 + cityHash64(k, 5) % 9000000)),
  toDecimal64(toInt64(cityHash64(k, 6) % 1099999) - 99999, 2) / 100,
  ['AUTOMOBILE', 'BUILDING', 'FURNITURE', 'MACHINERY', 'HOUSEHOLD'][1 + cityHash64(k, 7) % 5],
  hex(sipHash128(k, 1))
FROM numbers(${15000});

INSERT INTO tpch_truth.lineitem
WITH number + 1 AS k, toDate('1992-01-01') + cityHash64(k, 'date') % 2406 AS ordered,
  1 + cityHash64(k, line, 1) % ${20000} AS item, 1 + cityHash64(k, line, 2) % 50 AS quantity,
  ordered + 1 + cityHash64(k, line, 3) % 121 AS shipped, shipped + 1 + cityHash64(k, line, 4) % 30 AS received
SELECT k, item, 1 + (cityHash64(toUInt64(item)) % ${1000} + (cityHash64(k, line, 5) % 4) * intDiv(${1000}, 4)) % ${1000}, line + 1,
  quantity, toDecimal64(quantity * (90000 + intDiv(item, 10) % 20001 + 100 * (item % 1000)), 2) / 100,
  toDecimal64(cityHash64(k, line, 6) % 11, 2) / 100,
  if(received <= '1995-06-17', ['R', 'A'][1 + cityHash64(k, line, 7) % 2], 'N'),
  shipped, ordered + 30 + cityHash64(k, line, 8) % 61, received,
  ['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'][1 + cityHash64(k, line, 9) % 4],
  ['REG AIR', 'AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'][1 + cityHash64(k, line, 10) % 7]
FROM numbers(${150000}) ARRAY JOIN range(1 + cityHash64(number, 'lines') % 7) AS line;

-- A third of the customers have no order.
INSERT INTO tpch_truth.orders
WITH toUInt64(l_orderkey) AS k
SELECT k, 3 * (cityHash64(k, 1) % intDiv(${15000}, 3)) + 1 + cityHash64(k, 2) % 2,
  multiIf(max(l_shipdate) <= '1995-06-17', 'F', min(l_shipdate) > '1995-06-17', 'O', 'P'),
  sum(l_extendedprice * (1 - l_discount)), toDate('1992-01-01') + cityHash64(k, 'date') % 2406,
  ['1-URGENT', '2-HIGH', '3-MEDIUM', '4-NOT SPECIFIED', '5-LOW'][1 + cityHash64(k, 3) % 5], 0,
  if(cityHash64(k, 4) % 100 = 0, 'special packing requests', hex(sipHash128(k, 2)))
FROM tpch_truth.lineitem GROUP BY l_orderkey;

INSERT INTO tpch.supplier SELECT * FROM tpch_truth.supplier;
INSERT INTO tpch.part SELECT * FROM tpch_truth.part;
INSERT INTO tpch.partsupp SELECT * FROM tpch_truth.partsupp;
INSERT INTO tpch.customer SELECT * FROM tpch_truth.customer;
INSERT INTO tpch.orders SELECT * FROM tpch_truth.orders;
INSERT INTO tpch.lineitem SELECT * FROM tpch_truth.lineitem;
