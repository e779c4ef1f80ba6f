<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>com.example</groupId>
  <artifactId>school</artifactId>
  <version>1.0.0</version>
  <description>A Spring Boot project that uses Shardwise's driver, lint plugin and test kit.</description>

  <properties>
    <java.version>17</java.version>
    <shardwise.version>0.1.0</shardwise.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.shardwise</groupId>
      <artifactId>shardwise-driver</artifactId>
      <version>${shardwise.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.shardwise</groupId>
      <artifactId>shardwise-testkit</artifactId>
      <version>${shardwise.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.shardwise</groupId>
        <artifactId>shardwise-maven-plugin</artifactId>
        <version>${shardwise.version}</version>
        <configuration>
          <schema>src/main/resources/db</schema>
          <database>school</database>
          <!-- The driver mends these at run time. Without the driver, leave the rule on. -->
          <disable>double-distributed</disable>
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
