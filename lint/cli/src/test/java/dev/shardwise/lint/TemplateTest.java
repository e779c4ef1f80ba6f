package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateTest extends ProjectTest {
  private static final String MODEL =
      """
      {{ config(materialized='incremental', meta={'owner': {'team': 'a;b'}}) }}
      {# It's a model; {{ not }} run. #}
      {%- set since = var('since', '2020-01-01') -%}
      SELECT name, {{ dbt_utils.star(from=ref('course'), except=["a"]) }}, '{{ var('run') }}' AS run
      FROM {{ ref('student') }} s
      JOIN {{ source('school', 'course') }} k ON s.cls = k.course
      {% if is_incremental() %}
      WHERE s.id > {{ since }}
      {% endif %}
      """;

  private static final String GO =
      """
      ---
      table: report
      needs:
        - "{{external}}.student" # it's YAML
      ---
      {{/* It's a comment; }} and all. */}}
      {{- $limit := 10 -}}
      INSERT INTO `{{ .self.database }}`.`{{ .self.table }}`
      SELECT name, fromUnixTimestamp({{ index .task "{{start}}" }})
      FROM student s
      JOIN course k ON s.cls = k.course
      WHERE s.id IN ({{ range $i, $id := .ids }}{{ if $i }}, {{ end }}{{ $id }}{{ end }})
      {{ if .short }} AND s.id < 10 {{ else if (eq .size "long") }} AND s.id > 10 {{ else }} AND 1 {{ end }}
      """;

  @Test
  void refAndSourceAreTablesAndTheFixKeepsTheTemplate() throws IOException {
    write("model.sql", MODEL);

    assertThat(findings("model.sql")).containsExactly("model.sql:6:1 double-distributed");
    assertThat(fixed("model.sql", MODEL)).isEqualTo(MODEL.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void aGoTemplateIsReadPastItsFrontMatter() throws IOException {
    write("model.sql", GO);

    assertThat(findings("model.sql")).containsExactly("model.sql:11:1 double-distributed");
    assertThat(fixed("model.sql", GO)).isEqualTo(GO.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @ValueSource(strings = {MODEL, GO})
  void aByteOrderMarkAndCrLfChangeNothing(String text) throws IOException {
    String saved = "\uFEFF" + text.replace("\n", "\r\n");

    assertThat(fixed("model.SQL", saved)).isEqualTo(saved.replace("JOIN", "GLOBAL JOIN"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT name FROM student s {% if a %} WHERE 1 {% elif b %}@ JOIN course k ON s.cls = k.course {% endif %}",
        "SELECT name FROM student s {{ with .x }} WHERE 1 {{ else }}@ JOIN course k ON s.cls = k.course {{ end }}",
        "SELECT {% for c in cs %} sum({{ c }}) AS {{ c }}_sum {% if not loop.last %},{% endif %} {% endfor %} FROM student s@ JOIN course k ON s.cls = k.course",
        "SELECT {% for c in cs %} {{ c }} {{ ',' if not loop.last }} {% endfor %} FROM student s@ JOIN course k ON s.cls = k.course",
        "{% set t = ref('pkg', 'course') %} SELECT 1 FROM student s@ JOIN {{ t }} k ON s.cls = k.course",
        "SELECT 1 FROM student s@ JOIN {{ source('app', 'course') }} k ON s.cls = k.course",
        "SELECT 1 FROM student WHERE id BETWEEN {{ start }} AND {{ end }} AND cls@ IN (SELECT course FROM {{ this }})",
        "{{ header() }} SELECT 1 FROM student s@ JOIN course k ON s.cls = k.course {% include 'tail.sql' %} LIMIT {{ n }}",
        "{% macro q(a) %} SELECT 1 FROM student s@ JOIN course k ON s.cls = k.course {% endmacro %} {% macro part() %} a, {% endmacro %}",
        "{% if a %} SELECT 1; {% else %} SELECT 1 FROM student s@ JOIN course k ON s.cls = k.course; {% endif %} SELECT 2",
        "{% if a %} WITH 1 AS x {% endif %} SELECT {% raw %}'{% {{'{% endraw %} FROM student s@ JOIN course k ON s.cls = k.course",
        "SELECT 1 FROM student s@ JOIN course k ON s.cls = k.course WHERE name = '{{ var('name') }}'"
      })
  void theFixGoesWhereTheMarkIs(String marked) throws IOException {
    write("course.sql.j2", marked.replace("@", ""));

    assertThat(lint("--fix", "--exclude=schema.sql", "--fail-on=warning", ".").exitCode()).isZero();
    assertThat(read("course.sql.j2")).isEqualTo(marked.replace("@", " GLOBAL"));
  }

  @Test
  void aGatherLeavesTheTagsInPlace() throws IOException {
    String text =
        "SELECT count() FROM {{ ref('student') }} s RIGHT JOIN {{ ref('course') }} k ON s.cls = k.course\n";

    assertThat(fixed("a.sql", text))
        .contains("(SELECT * FROM {{ ref('student') }} s)", "{{ ref('course') }} k");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 FROM {% if a %} student {% else %} numbers(1) {% endif %} s JOIN course k ON 1 = k.course",
        "SELECT 1 FROM student s JOIN course k ON s.cls = k.course {% if a %} WHERE 1; {% else %} RIGHT JOIN score c ON 1; {% endif %}",
        "SELECT 1 FROM student s {{ kind }} JOIN course k ON s.cls = k.course"
      })
  void noFixIsWrittenThatSomeBranchDoesNotWant(String text) throws IOException {
    write("a.sql", text);

    assertThat(lint("--fix", "a.sql").exitCode()).isEqualTo(1);
    assertThat(read("a.sql")).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{{ db }}", "{{ .db }}", "`{{- var('db') }}`", "{{ env_var(\"db\", 'x') }}"})
  void anExpressionTakesTheValueOfAMacro(String database) throws IOException {
    String text = "SELECT 1 FROM student s JOIN " + database + ".course k ON s.cls = k.course";
    write("a.sql", text);

    assertThat(lint("a.sql").out())
        .contains("unknown-table", database.replace("`", "") + ".course");
    assertThat(fixed("a.sql", text, "--macro=db=school"))
        .isEqualTo(text.replace("JOIN", "GLOBAL JOIN"));
  }

  @Test
  void anExpressionMayStandForAWholeQuery() throws IOException {
    write("a.sql", "WITH days AS ({{ spine() }}) " + OFF_KEY + " UNION ALL {{ more }}");

    assertThat(findings("a.sql"))
        .anyMatch(one -> one.endsWith("double-distributed"))
        .noneMatch(one -> one.endsWith("unparsed"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{#- shardwise: ignore double-distributed -#}", "{{/* shardwise: ignore */}}"})
  void aCommentOfTheTemplateSuppresses(String comment) throws IOException {
    write("a.sql", comment + "\n" + OFF_KEY + ";\n" + OFF_KEY);

    assertThat(findings("a.sql")).containsExactly("a.sql:3:28 double-distributed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT {{ a                 | is never closed",
        "SELECT {% if a %} 1         | has no end",
        "SELECT {% endfor %} 1       | belongs to no open block"
      })
  void aBrokenTemplateIsNamedAtItsTag(String text, String cause) throws IOException {
    write("a.sql", text);

    assertThat(lint("a.sql").out()).contains("a.sql:1:8: warning[unparsed]", cause);
  }

  @Test
  void plainSqlMayHoldWhatLooksLikeATagOrFrontMatter() throws IOException {
    write(
        "a.sql",
        "---\n"
            + OFF_KEY
            + " -- note: {% if\nWHERE name LIKE '{%a' OR name = replace('{{', '{#', '%}');\n---\n");

    assertThat(findings("a.sql")).containsExactly("a.sql:2:28 double-distributed");
  }

  @Test
  void theSchemaMayBeATemplateToo() throws IOException {
    write(
        "schema.sql",
        """
        {{/* The tables */}}
        CREATE TABLE {{ .DB }}.a_l {{ if .Cluster }}ON CLUSTER {{ .Cluster }}{{ end }} (id UInt32) ENGINE = MergeTree ORDER BY id;
        CREATE TABLE {{ .DB }}.a ON CLUSTER {{ .Cluster }} AS {{ .DB }}.a_l ENGINE = Distributed('{{ .Cluster }}', '{{ .DB }}', a_l, rand());
        """);
    write("a.sql", "SELECT 1 FROM a x JOIN a y USING id");

    assertThat(findings("--macro=DB=school", "a.sql"))
        .containsExactly("a.sql:1:19 double-distributed");
  }
}
