CREATE TABLE deep_a_b_3 (a UInt8) ENGINE = Log;
