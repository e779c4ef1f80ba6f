# Writes the project that bin/bench-lint times, from the queries of a case file.
# Variables: folder, files, and kinds (any of sql,xml,java, taken in turn).
# A file holds two statements. Each gets a WITH name of its own, so no two share a shape.

/^(== |-- example)/ { inQuery = 0 }
inQuery && NF { query[queries] = query[queries] $0 "\n" }
/^-- query/ { inQuery = 1; queries++ }

function nextStatement() {
  written++
  return "WITH " written " AS tag" written "\n" withoutOwnWith(query[written % queries + 1])
}

function withoutOwnWith(sql) {
  sub(/^WITH /, ", ", sql)
  return sql
}

function sqlFile() {
  return "-- A report.\n" nextStatement() ";\n\n" nextStatement() ";"
}

function mapper(name) {
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<mapper namespace=\"app." name "\">\n" \
    select("first") select("second") "</mapper>"
}

function select(id) {
  return "  <select id=\"" id "\" resultType=\"map\">\n    <if test=\"explain\">EXPLAIN</if>\n" \
    "    <![CDATA[" nextStatement() "]]>\n  </select>\n"
}

function javaClass(name) {
  return "package app;\n\nimport java.sql.*;\n\nfinal class " name " {\n" \
    method("first") method("second") "}"
}

function method(name) {
  return "  ResultSet " name "(Connection connection) throws SQLException {\n" \
    "    return connection.createStatement().executeQuery(\"\"\"\n" \
    doubleBackslashes(nextStatement()) "\"\"\");\n  }\n"
}

function doubleBackslashes(text) {
  gsub(/\\/, "&&", text)
  return text
}

END {
  kindCount = split(kinds, kind, ",")
  for (i = 0; i < files; i++) {
    ending = kind[i % kindCount + 1]
    name = "Report" i
    path = folder "/" int(i / 100) "/" name "." ending
    print (ending == "sql" ? sqlFile() : ending == "xml" ? mapper(name) : javaClass(name)) > path
    close(path)
  }
}
