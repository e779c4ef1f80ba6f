package dev.shardwise.driver.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.shardwise.rewriter.catalog.Engine;
import dev.shardwise.rewriter.catalog.TableName;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewDefinitionTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE VIEW d.v (`AS` UInt8) AS SELECT 1 AS x",
        "CREATE VIEW d.as AS (SELECT 1 AS x) COMMENT 'as'",
        "CREATE VIEW d.v DEFINER = me SQL SECURITY DEFINER AS SELECT 1 AS x"
      })
  void aViewsQueryIsFound(String create) {
    assertThat(ViewDefinition.view(create)).isEqualTo(new Engine.View("SELECT 1 AS x"));
  }

  @Test
  void aMaterializedViewIsReadAsItsTarget() {
    assertThat(
            ViewDefinition.materializedView(
                "CREATE MATERIALIZED VIEW d.to TO e.`t 1` (x UInt8) AS SELECT 1",
                "d",
                UnaryOperator.identity()))
        .isEqualTo(new Engine.Proxy("MaterializedView", new TableName("e", "t 1")));
  }

  @Test
  void aDefinitionThatIsHiddenIsOpaque() {
    assertThat(ViewDefinition.view("")).isEqualTo(new Engine.Opaque("View"));
  }
}
