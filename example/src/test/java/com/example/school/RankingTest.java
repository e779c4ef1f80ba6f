package com.example.school;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.school.Ranking.Total;
import com.zaxxer.hikari.HikariDataSource;
import dev.shardwise.testkit.ShardedClusterExtension;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** With Spring Boot, whose own pool connects to the cluster. */
@SpringBootTest
class RankingTest {
  @RegisterExtension static final ShardedClusterExtension CLUSTER = TestCluster.SCHOOL;

  @DynamicPropertySource
  static void useTheCluster(DynamicPropertyRegistry properties) {
    properties.add("spring.datasource.url", CLUSTER::url);
  }

  @Test
  void ranksStudentsFromEveryShard(@Autowired Ranking ranking) {
    assertThat(ranking.withAtLeast(70))
        .containsExactly(new Total("Ada", 95), new Total("Grace", 80));
  }

  @Test
  void anAutowiredDataSourceIsSpringsPool(@Autowired DataSource dataSource) {
    assertThat(dataSource).isInstanceOf(HikariDataSource.class);
  }
}
