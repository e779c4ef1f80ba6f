package dev.shardwise.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MapperTest extends ProjectTest {
  private static final String GLOBAL = "GLOBAL JOIN";

  private static String mapper(String elements) {
    return "<mapper namespace=\"m\">\n" + elements + "\n</mapper>\n";
  }

  private static String select(String body) {
    return mapper("<select id=\"q\">\n" + body + "\n</select>");
  }

  @Test
  void positionsAndFixesPassEntitiesCdataAndLineEndings() throws IOException {
    String text =
        "\uFEFF<?xml version=\"1.0\"?>\r\n"
            + select(
                    "SELECT 1 &lt; 2, '&#x4E2D;' <![CDATA[FROM student s JOIN course k ON s.cls < k.course]]> AND name = #{n,jdbcType=VARCHAR}")
                .replace("\n", "\r\n");
    write("m.xml", text);
    assertThat(findings("m.xml")).containsExactly("m.xml:4:53 double-distributed");
    assertThat(fixed("m.xml", text)).isEqualTo(text.replace("JOIN", GLOBAL));
  }

  @Test
  void positionsHoldInALongFile() throws IOException {
    String statement =
        "<select id='q'><!-- 注释 --><bind name='a' value='b'/>"
            + OFF_KEY
            + "<if test='a &gt; 1'> AND 1 &lt; 2</if></select>\r\n";
    String text = mapper(statement.repeat(300));
    assertThat(fixed("m.xml", text)).isEqualTo(text.replace("JOIN", GLOBAL));
  }

  @Test
  void everyBranchIsCheckedAndFixed() throws IOException {
    String text =
        select(
            """
            SELECT name FROM student <where>
            <if test="a">AND cls IN (SELECT course FROM course)</if>
            <choose><when test="b">AND id = #{b}</when>
            <otherwise>OR cls NOT IN (SELECT id FROM score)</otherwise></choose>
            AND id IN <foreach collection="c" item="i" open="(" separator="," close=")">#{i}</foreach>
            </where>""");
    write("m.xml", text);
    assertThat(findings("m.xml"))
        .containsExactly("m.xml:4:22 double-distributed", "m.xml:6:19 double-distributed");
    assertThat(fixed("m.xml", text))
        .isEqualTo(text.replace("cls IN", "cls GLOBAL IN").replace("NOT IN", "GLOBAL NOT IN"));
  }

  @Test
  void aJoinStaysColocatedUnderFiltersAndASplicedSortOrder() throws IOException {
    String text =
        select(
            ON_KEY
                + "<where><if test='a'>AND cls = #{a}</if> AND name LIKE '%${n}%'</where> ORDER BY ${column} ${way}");
    assertThat(fixed("m.xml", text, "--colocate=trust"))
        .contains("score_l")
        .doesNotContain("GLOBAL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<if test='a'>OR s.cls = c.course</if>", " ${more}"})
  void aJoinWhoseConditionCanGrowIsBroadcastInstead(String more) throws IOException {
    String text = select(ON_KEY + more);
    assertThat(fixed("m.xml", text, "--colocate=trust")).isEqualTo(text.replace("JOIN", GLOBAL));
  }

  @Test
  void tooManyBranchesToTryAreSampledAndNotColocated() throws IOException {
    String filters =
        IntStream.range(0, 40)
            .mapToObj(i -> "<if test='a%s'>AND cls != %s</if>".formatted(i, i))
            .collect(Collectors.joining());
    String text =
        select(
            ON_KEY
                + "<where>"
                + filters
                + "<if test='z'>AND cls IN (SELECT course FROM course)</if></where>");
    assertThat(fixed("m.xml", text, "--colocate=trust"))
        .isEqualTo(text.replace("JOIN", GLOBAL).replace("cls IN", "cls GLOBAL IN"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"${kind}", "<if test='all'>RIGHT</if>"})
  void aJoinWhoseKindIsChosenAtRunTimeIsReportedAndNotFixed(String kind) throws IOException {
    String text = select(OFF_KEY.replace("JOIN", kind + " JOIN"));
    write("m.xml", text);
    assertThat(lint("--fix", "m.xml").out()).contains("error[double-distributed]", "fix by hand");
    assertThat(read("m.xml")).isEqualTo(text);
  }

  @Test
  void aFragmentOfAnotherFileIsReportedOnceAndFixedWhereItIsWritten() throws IOException {
    String fragment =
        "<mapper namespace='common'>\n<sql id='by'>JOIN course ${k} ON s.cls = ${k}.course</sql></mapper>";
    String user =
        "<select id='%s'>SELECT name FROM student s <include refid='common.by'><property name='k' value='x'/></include></select>";
    write("src/common.xml", fragment);
    write("src/m.xml", mapper(user.formatted("a") + user.formatted("b")));
    assertThat(findings("src")).containsExactly("src/common.xml:2:14 double-distributed");
    assertThat(lint("--fix", "src").exitCode()).isZero();
    assertThat(read("src/common.xml")).isEqualTo(fragment.replace("JOIN", GLOBAL));
  }

  @Test
  void aFragmentIsNotChangedAgainstAStatementThatIsRightAsItIs() throws IOException {
    String text =
        mapper(
            """
            <sql id="by">JOIN course k ON s.cls = k.course</sql>
            <select id="a">SELECT name FROM student s <include refid="by"/></select>
            <select id="b">SELECT name FROM student_l s RIGHT <include refid="by"/></select>""");
    write("m.xml", text);
    assertThat(lint("--fix", "m.xml").exitCode()).isEqualTo(1);
    assertThat(read("m.xml")).isEqualTo(text);
  }

  @Test
  void branchesThatExcludeEachOtherAreNotCalledUnparsed() throws IOException {
    write(
        "m.xml",
        select(
            "SELECT name FROM student s JOIN course k ON <if test='a'>s.cls = k.course</if><if test='!a'>s.id = k.course</if>"));
    assertThat(findings("m.xml")).containsExactly("m.xml:3:28 double-distributed");
  }

  @Test
  void whatCannotBeFollowedIsReported() throws IOException {
    write(
        "m.xml",
        mapper(
            """
            <sql id="loop"><include refid="loop"/></sql>
            <select id="a">SELECT <include refid="gone"/>, <include refid="loop"/> FROM student</select>
            <select id="b">SELECT 1 FROM student s JOIN score_${year} c ON s.id = c.id</select>"""));
    assertThat(lint("m.xml").out())
        .contains(
            "The fragment gone is in none of the files",
            "The fragment loop includes itself",
            "school.score_${year}");
  }

  @Test
  void neitherTheDtdNorAnExternalEntityIsRead() throws IOException {
    Path dtd = write("broken.dtd", "<!this would stop a parser");
    Path entity = write("entity.txt", "AND cls IN (SELECT course FROM course)");
    write(
        "m.xml",
        "<!DOCTYPE mapper SYSTEM '%s' [<!ENTITY more SYSTEM '%s'>]>\n"
                .formatted(dtd.toUri(), entity.toUri())
            + select(OFF_KEY + " WHERE 1 &more;"));
    assertThat(findings("m.xml")).containsExactly("m.xml:4:28 double-distributed");
  }
}
