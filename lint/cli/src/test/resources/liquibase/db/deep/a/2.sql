CREATE TABLE deep_a_2 (a UInt8) ENGINE = Log;
