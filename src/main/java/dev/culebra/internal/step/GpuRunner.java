package dev.culebra.internal.step;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStream;

/** Launches steps. */
record GpuRunner(GpuStream stream) implements Runner {
  @Override
  public void run(Call call, Precision precision, long count, Step step) {
    stream
        .launch(call, new StepSource(step.getClass(), precision), "run")
        .arg(count)
        .words(StepSource.flatten(step))
        .forEach(count);
  }
}
