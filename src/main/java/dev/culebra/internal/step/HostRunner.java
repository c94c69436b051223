package dev.culebra.internal.step;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;

/** Runs steps on the cores. */
record HostRunner(HostStream stream) implements Runner {
  @Override
  public void run(Call call, Precision precision, long count, Step step) {
    Chunks.Range range =
        (from, to) -> {
          for (long i = from; i < to; i++) {
            step.at(i);
          }
        };
    stream.run(() -> Chunks.share(count, 4 * count, range));
  }
}
