<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <!-- So that the test needs no other plugin. -->
  <packaging>pom</packaging>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.shardwise</groupId>
        <artifactId>shardwise-maven-plugin</artifactId>
        <version>${shardwise.version}</version>
        <configuration>
          <schema>
            <path>src/main/resources/db/migration</path>
          </schema>
          <database>shop</database>
          <macros>
            <cluster>main</cluster>
          </macros>
          <trust>
            <table>customer</table>
            <table>orders</table>
          </trust>
          <format>sarif</format>
          <output>target/shardwise.sarif</output>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>lint</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
