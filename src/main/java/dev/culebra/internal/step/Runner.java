package dev.culebra.internal.step;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;

/** Runs steps on one queue. */
public interface Runner {
  void run(Call call, Precision precision, long count, Step step);
}
