CREATE TABLE ${late} ${tail};
-- a comment; with a semicolon
CREATE TABLE ${own} ${tail};
