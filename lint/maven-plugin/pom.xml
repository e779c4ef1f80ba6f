<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.shardwise</groupId>
    <artifactId>shardwise</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>shardwise-maven-plugin</artifactId>
  <name>Shardwise Maven plugin</name>
  <description>Runs the linter in a Maven build.</description>

  <properties>
    <module.name>dev.shardwise.maven</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.shardwise</groupId>
      <artifactId>shardwise-cli</artifactId>
    </dependency>
  </dependencies>
</project>
