CREATE TABLE all_subx1 (a UInt8) ENGINE = Log;
