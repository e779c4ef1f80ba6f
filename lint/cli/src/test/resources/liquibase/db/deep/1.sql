CREATE TABLE deep_1 (a UInt8) ENGINE = Log;
