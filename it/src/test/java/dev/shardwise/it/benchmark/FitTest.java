package dev.shardwise.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.shardwise.rewriter.cost.Cost.Of;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

@SuppressWarnings("EnumOrdinal") // Amounts are vectors.
class FitTest {
  @Test
  void itFindsTheWeightsThatMadeTheTimesThoughSomeEstimatesAreFarOff() {
    int hashed = Of.HASHED.ordinal();
    int sent = Of.BYTES_SENT.ordinal();
    Random random = new Random(1);
    List<Fit.Sample> samples = new ArrayList<>();
    for (int plan = 0; plan < 200; plan++) {
      double[] amounts = new double[Of.values().length];
      amounts[hashed] = random.nextDouble();
      amounts[sent] = 100 * random.nextDouble();
      int query = plan / 5;
      double millis = query + 200 * amounts[hashed] + 0.5 * amounts[sent];
      amounts[hashed] *= plan % 11 == 0 ? 30 : 1;
      samples.add(new Fit.Sample("q" + query, amounts, millis));
    }

    double[] weights = new Fit(samples).weights();

    assertThat(weights[hashed]).isCloseTo(200, withinPercentage(15));
    assertThat(weights[sent]).isCloseTo(0.5, withinPercentage(15));
    assertThat(weights[Of.READ.ordinal()]).isEqualTo(Fit.inUse()[Of.READ.ordinal()]);
  }
}
