CREATE TABLE go_1 ${tail}
GO
CREATE TABLE go_2 ${tail}
GO
