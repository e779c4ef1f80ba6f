DROP TABLE of_master;
