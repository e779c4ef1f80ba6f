CREATE TABLE in_ignored_file (a UInt8) ENGINE = Log;
