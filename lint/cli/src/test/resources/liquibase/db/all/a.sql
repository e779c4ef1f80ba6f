CREATE TABLE all_a (a UInt8) ENGINE = Log;
