package dev.culebra.internal.array;

import dev.culebra.internal.core.Call;
import java.util.function.Consumer;

/** A device's way to run passes. */
sealed interface Passes permits HostPasses, GpuPasses {
  /** The most keys that a {@link Pass.Least} keeps. */
  int MOST_KEPT = 256;

  /** {@return into how many parts to cut the rows of folds, to keep the device busy} */
  int foldParts(Space space);

  int leastParts(Space space, int k);

  int scatterParts(long count, long cells);

  /** {@return up to how many cells are better made by a fold each than by a scatter} */
  int mostFoldedCells();

  /** {@return what queues the pass, any number of times} */
  Consumer<Call> prepare(Pass pass);
}
