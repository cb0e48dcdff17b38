package io.catchment.jobs.input;

import io.catchment.jobs.wire.Codec;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Arrivals never cross the network, so that dropping comes before any shuffle. Flink needs a type
 * for them all the same.
 */
enum ArrivalCodec implements Codec<Arrival> {
  CODEC;

  @Override
  public Class<Arrival> type() {
    return Arrival.class;
  }

  @Override
  public void write(Arrival arrival, DataOutputView out) {
    throw unchained();
  }

  @Override
  public Arrival read(DataInputView in) {
    throw unchained();
  }

  private static Halt unchained() {
    return new Halt(
        "an input and its intake must run as one task. Leave Flink's operator chaining on.");
  }
}
