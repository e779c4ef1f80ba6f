CREATE TABLE all_sub_1 (a UInt8) ENGINE = Log;
