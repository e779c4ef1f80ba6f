package dev.shardwise.lint.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.lint.text.Problems;
import dev.shardwise.lint.text.SourceFile;
import dev.shardwise.rewriter.text.Tokens;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.ibatis.builder.xml.XMLMapperBuilder;
import org.apache.ibatis.session.Configuration;
import org.junit.jupiter.api.Test;

/** MyBatis itself says which texts a mapper can send. */
class MyBatisAgreementTest {
  private static final String MAPPER =
      """
      <!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
      <mapper namespace="m">
        <sql id="columns">${t}.id, <include refid="${more}"/></sql>
        <sql id="name">${t}.name</sql>
        <select id="q">
          SELECT <trim suffixOverrides=",">
            <include refid="m.columns"><property name="t" value="s"/><property name="more" value="name"/></include>,
            <if test="a">cls, </if></trim>
          FROM student s
          <where>
            <if test="a">and id &gt; #{n} <if test="b"> <![CDATA[ AND id < 9 ]]></if></if>
            <choose><when test="c">OR\tcls = 1</when><when test="d">ORDINAL = 2</when></choose>
            <trim prefix="AND (" prefixOverrides="AND |OR " suffix=")">
              <if test="e">OR id IN <foreach collection="one" item="i" open="(" separator="," close=")">#{i}</foreach></if>
            </trim>
          </where>
        </select>
      </mapper>
      """;

  @Test
  void theVariantsAreExactlyTheTextsThatMyBatisMakes() {
    Configuration myBatis = new Configuration();
    new XMLMapperBuilder(
            new ByteArrayInputStream(MAPPER.getBytes(StandardCharsets.UTF_8)),
            myBatis,
            "m.xml",
            myBatis.getSqlFragments())
        .parse();
    Set<String> sent = new HashSet<>();
    for (int bits = 0; bits < 32; bits++) {
      Map<String, Object> parameters = new HashMap<>(Map.of("n", 1, "one", List.of(1)));
      for (int bit = 0; bit < 5; bit++) {
        parameters.put("abcde".substring(bit, bit + 1), (bits >> bit & 1) == 1);
      }
      sent.add(
          Tokens.of(myBatis.getMappedStatement("m.q").getBoundSql(parameters).getSql()).shape());
    }

    Query query =
        Sources.of(List.of(new SourceFile("m.xml", MAPPER)), Placeholders.NONE, new Problems())
            .queries()
            .get(0);

    assertThat(query.everyVariant().orElseThrow())
        .map(variant -> Tokens.of(variant.sql()).shape())
        .containsExactlyInAnyOrderElementsOf(sent)
        .hasSize(18);
  }
}
