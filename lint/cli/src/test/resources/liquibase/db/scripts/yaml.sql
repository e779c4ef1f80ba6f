CREATE TABLE y_file ${tail}
