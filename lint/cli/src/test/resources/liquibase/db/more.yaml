databaseChangeLog:
  - changeSet:
      id: 1
      author: a
      changes:
        - sql:
            sql: |
              CREATE TABLE ${below} ${tail};
              CREATE TABLE y_${own} ${tail};
        - sql: CREATE TABLE y_short ${tail}
        - sqlFile:
            path: scripts/yaml.sql
            relativeToChangelogFile: true
      rollback:
        - sql:
            sql: DROP TABLE y_short
  - property:
      name: below
      value: y_below
  - changeSet: &model
      id: 2
      author: a
      dbms: mysql
      changes:
        - sql: CREATE TABLE y_mysql ${tail}
  - changeSet:
      <<: *model
      id: 3
      changes:
        - sql: CREATE TABLE y_mysql_too ${tail}
  - include:
      file: more.json
      relativeToChangelogFile: true
