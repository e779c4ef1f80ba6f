<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shardwise</groupId>
    <artifactId>shardwise</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>shardwise-driver</artifactId>
  <name>Shardwise JDBC driver</name>
  <description>Plans each IN and JOIN, and hands the statement to the vendor driver.</description>

  <properties>
    <module.name>dev.shardwise.driver</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.shardwise</groupId>
      <artifactId>shardwise-rewriter</artifactId>
    </dependency>
    <dependency>
      <groupId>com.clickhouse</groupId>
      <artifactId>clickhouse-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
