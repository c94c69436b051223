package dev.culebra.internal.formula.lower;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.schedule.Target;
import java.util.List;

/** A device's way to run kernels. It holds no stream, so that all of them share its plans. */
public interface Backend extends Target {
  /** A kernel that any thread can queue, any number of times. */
  interface Executable {
    /** The numbers are this run's own, and are not changed afterwards. */
    void run(Call call, long[] bindings);
  }

  Executable compile(Kernel kernel);

  /** Does for several of its kernels at once what each would else do at its first run. */
  default void prepare(Call call, List<Executable> kernels) {}
}
