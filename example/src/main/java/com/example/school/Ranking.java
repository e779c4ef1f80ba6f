package com.example.school;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

@Repository
public class Ranking {
  /** Both tables are Distributed, so without Shardwise the server refuses this with error 288. */
  static final String TOTALS =
      """
      SELECT name, sum(points) AS total
      FROM student s JOIN score c ON s.id = c.id
      GROUP BY name HAVING total >= ? ORDER BY total DESC
      """;

  public record Total(String name, long total) {}

  private final JdbcClient jdbc;

  Ranking(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public List<Total> withAtLeast(int points) {
    return jdbc.sql(TOTALS).param(points).query(Total.class).list();
  }
}
