
-- Liquibase Formatted SQL
--property name:prefix value:f
CREATE TABLE before_any_changeset (a UInt8) ENGINE = Log;

--changeset ann:1
--comment: it's one statement, with no semicolon
CREATE TABLE ${prefix}_1 ${tail}
--rollback DROP TABLE f_1;

-- changeset "Bo Li":2 endDelimiter:;; runOnChange:true
CREATE TABLE f_2 ${tail};;
CREATE TABLE f_3 ${tail};;
/* liquibase rollback
DROP TABLE f_2; /* it's nested
DROP TABLE f_3;
*/

--changeset ann:3 dbms:mysql
CREATE TABLE f_mysql ${tail};

--changeset ann:4 ignore:true
CREATE TABLE f_ignored ${tail};

--changeset ann:5 splitStatements:false
--preconditions onFail:MARK_RAN
--precondition-sql-check expectedResult:0 SELECT count() FROM system.tables WHERE name = 'f_4'
--ignoreLines:1
DROP TABLE f_1;
--ignoreLines:start
DROP TABLE f_2;
--ignoreLines:end
CREATE TABLE f_4 ${tail}
