package dev.shardwise.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueryResultTest {
  private static QueryResult result(String label, String type, int... values) {
    return new QueryResult(
        List.of(label),
        List.of(type),
        IntStream.of(values).mapToObj(value -> List.of(Integer.toString(value))).toList());
  }

  @Test
  void theOrderOfRowsDoesNotCount() {
    assertThat(result("a", "Int8", 1, 2, 2).differenceFrom(result("a", "Int8", 2, 1, 2))).isEmpty();
  }

  @Test
  void howOftenARowComesCounts() {
    assertThat(result("a", "Int8", 1, 2, 2, 2).differenceFrom(result("a", "Int8", 1, 1, 2)))
        .hasValue("Missing: 1 of 3 rows (a)\n  1\nUnexpected: 2 of 4 rows (a)\n  2  x2");
  }

  @Test
  void labelsAndTypesCount() {
    assertThat(result("a", "Int8", 1).differenceFrom(result("b", "Int16", 1)))
        .hasValue("The labels are [a], not [b]\nThe types are [Int8], not [Int16]");
  }

  @Test
  void aLongDifferenceIsCutShort() {
    QueryResult many = result("a", "Int16", IntStream.range(0, 1000).toArray());

    assertThat(result("a", "Int16").differenceFrom(many).orElseThrow())
        .startsWith("Missing: 1000 of 1000 rows")
        .hasLineCount(12);
  }
}
