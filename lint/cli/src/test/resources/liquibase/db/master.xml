<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <property name="given" value="loses_to_the_parameter"/>
  <property name="engine" value="InnoDB" dbms="mysql"/>
  <property name="engine" value="Memory" dbms="clickhouse"/>
  <property name="engine" value="Log"/>
  <property name="tail" value="(a UInt8) ENGINE = ${ENGINE}"/>
  <property name="own" value="of_master" global="false"/>
  <property file="values.properties" relativeToChangelogFile="true"/>

  <changeSet id="last" author="a" runOrder="last">
    <sql>DROP TABLE dropped_last</sql>
  </changeSet>
  <changeSet id="inline" author="a">
    <comment>Two statements</comment>
    <sql>
      <comment>not SQL</comment>
      CREATE TABLE ${given} ${tail};
      CREATE VIEW ${fromFile} AS SELECT a &lt; 1, <![CDATA[a > 2, ';']]> FROM ${given}
    </sql>
    <sql dbms="postgresql">CREATE TABLE for_postgres ${tail}</sql>
    <rollback>DROP TABLE ${given}</rollback>
  </changeSet>
  <changeSet id="files" author="a" dbms="!h2">
    <sqlFile path="scripts/up.sql" relativeToChangelogFile="true"/>
    <sqlFile path="db/scripts/go.sql" endDelimiter="\nGO"/>
    <rollback>
      <sqlFile path="scripts/down.sql" relativeToChangelogFile="true"/>
    </rollback>
  </changeSet>
  <changeSet id="other-dbms" author="a" dbms="h2,mysql">
    <sql>CREATE TABLE for_h2 ${tail}</sql>
  </changeSet>
  <changeSet id="ignored" author="a" ignore="true">
    <sql>CREATE TABLE ignored ${tail}</sql>
  </changeSet>
  <changeSet id="context" author="a" context="test">
    <sql>CREATE TABLE in_any_context ${tail}</sql>
  </changeSet>
  <changeSet id="required-context" author="a" contextFilter="@test">
    <sql>CREATE TABLE only_on_request ${tail}</sql>
  </changeSet>

  <include file="formatted.sql" relativeToChangelogFile="true"/>
  <include file="db/more.yaml"/>
  <include file="db/scripts/ignored.sql" ignore="true"/>
  <include file="db/missing.xml" errorIfMissing="false"/>
  <includeAll path="all" relativeToChangelogFile="true"/>
  <includeAll path="db/deep/" minDepth="2" maxDepth="2" endsWithFilter=".SQL"/>
  <includeAll path="db/none" errorIfMissingOrEmpty="false"/>

  <changeSet id="first" author="a" runOrder="first">
    <sql>CREATE TABLE dropped_last ${tail}</sql>
  </changeSet>
</databaseChangeLog>
