package dev.shardwise.driver.placement.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerTextTest {
  private static final String BASIS = "`shop`.`orders_l` cust % 2 + 1 != shardNum()";

  private static final List<Part> PARTS =
      List.of(
          Part.named("202401_1_5_1_7", 10, -1),
          Part.named("202312_6_6_0", 10, 2),
          Part.named("202001_8_8_0", 500, 3));

  private static Ledger ledger() {
    Ledger ledger = Ledger.EMPTY;
    for (int shard = 1; shard <= 2; shard++) {
      ReplicaLedger listed =
          ReplicaLedger.empty(
                  new Replica("node" + shard + ":9000", shard, 2, "uuid" + shard, shard == 2, true),
                  "system_parts")
              .listed(PARTS);
      ledger =
          ledger.with(
              listed.read(
                  listed.nextPiece(100, 10),
                  Map.of(
                      "202401_1_5_1_7",
                      new Piece.Count(10, 0),
                      "202312_6_6_0",
                      new Piece.Count(10, 3)),
                  true));
    }
    return ledger;
  }

  private String stored(int version) throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/published-v" + version + ".txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static ReplicaLedger unread(ReplicaLedger node) {
    return ReplicaLedger.empty(node.replica(), node.stamps()).listed(PARTS);
  }

  @Test
  void aLedgerOfVersionOneOpensWhole() throws IOException {
    List<BlockRuns> nodes = BlockRuns.read(BASIS, stored(1));
    assertThat(nodes).extracting(BlockRuns::server).containsExactly("node1:9000", "node2:9000");
    for (BlockRuns runs : nodes) {
      ReplicaLedger expected = ledger().byServer().get(runs.server());
      assertThat(
              runs.addTo(
                  unread(expected),
                  "1844674407370955161" + expected.replica().shard(),
                  1_700_000_001))
          .isEqualTo(expected);
    }
  }

  @Test
  void versionOneVouchesForNoOtherTableAndNoRestartedServer() throws IOException {
    BlockRuns runs = BlockRuns.read(BASIS, stored(1)).get(0);
    ReplicaLedger unread = unread(ledger().byServer().get(runs.server()));
    assertThat(runs.addTo(unread, "1", runs.startedAt())).isEqualTo(unread);
    assertThat(runs.addTo(unread, runs.identity(), runs.startedAt() + 60)).isEqualTo(unread);
  }

  @Test
  void aLedgerOfVersionTwoOpensWhole() throws IOException {
    assertThat(LedgerText.read(BASIS, stored(2))).isEqualTo(ledger());
    assertThat(LedgerText.write(BASIS, ledger())).isEqualTo(stored(2));
  }

  @Test
  void whatIsWrittenIsRead() {
    assertThat(LedgerText.read(BASIS, LedgerText.write(BASIS, ledger()))).isEqualTo(ledger());
  }

  @Test
  void aChangeToAnyCharacterIsNoticed() {
    String text = LedgerText.write(BASIS, ledger());
    for (int at = 0; at < text.length(); at++) {
      String changed =
          text.substring(0, at) + (text.charAt(at) == '9' ? '8' : '9') + text.substring(at + 1);
      String cut = text.substring(0, at);

      assertThatThrownBy(() -> LedgerText.read(BASIS, changed)).hasMessageContaining("damaged");
      assertThatThrownBy(() -> LedgerText.read(BASIS, cut)).hasMessageContaining("damaged");
    }
  }

  @Test
  void aCheckByAnotherKeyIsNotUsed() {
    String text = LedgerText.write(BASIS.replace("cust", "id"), ledger());

    assertThatThrownBy(() -> LedgerText.read(BASIS, text)).hasMessageContaining("sharding key");
  }
}
