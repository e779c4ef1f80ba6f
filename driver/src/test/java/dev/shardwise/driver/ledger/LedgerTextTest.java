package dev.shardwise.driver.ledger;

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

  private static Ledger ledger() {
    Ledger ledger = Ledger.EMPTY;
    for (int shard = 1; shard <= 2; shard++) {
      ReplicaLedger listed =
          ReplicaLedger.empty(
                  new Replica(
                      "node" + shard + ":9000",
                      shard,
                      "1844674407370955161" + shard,
                      1_700_000_000,
                      shard == 2,
                      true))
              .listed(
                  List.of(
                      Part.named("202401_1_5_1_7", 10),
                      Part.named("202312_6_6_0", 10),
                      Part.named("202001_8_8_0", 500)));
      ledger =
          ledger.with(
              listed.read(listed.nextPiece(100), Map.of("202401_1_5_1_7", 0L, "202312_6_6_0", 3L)));
    }
    return ledger;
  }

  @Test
  void aLedgerOfVersionOneOpensWhole() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/published-v1.txt")) {
      assertThat(LedgerText.read(BASIS, new String(in.readAllBytes(), StandardCharsets.UTF_8)))
          .isEqualTo(ledger());
    }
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
