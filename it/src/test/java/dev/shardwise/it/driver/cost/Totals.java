package dev.shardwise.it.driver.cost;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The microseconds and bytes of one call of each kind, in an iteration of {@link Planning#inTurns}.
 */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Totals {
  Meter vendor;
  Meter seenBefore;
  Meter newLiterals;
  Meter newShape;

  @Setup(Level.Iteration)
  public void reset() {
    vendor = new Meter();
    seenBefore = new Meter();
    newLiterals = new Meter();
    newShape = new Meter();
  }

  public double vendorMicros() {
    return vendor.micros();
  }

  public double vendorBytes() {
    return vendor.bytes();
  }

  public double seenBeforeMicros() {
    return seenBefore.micros();
  }

  public double seenBeforeBytes() {
    return seenBefore.bytes();
  }

  public double newLiteralsMicros() {
    return newLiterals.micros();
  }

  public double newLiteralsBytes() {
    return newLiterals.bytes();
  }

  public double newShapeMicros() {
    return newShape.micros();
  }

  public double newShapeBytes() {
    return newShape.bytes();
  }

  static final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private long nanos;
    private long allocated;
    private long calls;

    void start() {
      allocated -= THREADS.getCurrentThreadAllocatedBytes();
      nanos -= System.nanoTime();
    }

    void stop(int made) {
      nanos += System.nanoTime();
      allocated += THREADS.getCurrentThreadAllocatedBytes();
      calls += made;
    }

    double micros() {
      return nanos / 1e3 / calls;
    }

    double bytes() {
      return (double) allocated / calls;
    }
  }
}
