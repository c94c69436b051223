package dev.culebra.internal.array;

import dev.culebra.internal.Call;
import dev.culebra.internal.compute.Family;

/** A device's way to run passes. */
public abstract sealed class Passes permits HostPasses, GpuPasses {
  public static final Family<Passes> FAMILY =
      Family.of(HostPasses::new, GpuPasses::new, PassSamples::all);

  /** The most keys that a {@link Pass.Least} keeps. */
  static final int MOST_KEPT = 256;

  /** {@return into how many parts to cut the rows of folds, to keep the device busy} */
  abstract int foldParts(Space space);

  abstract int leastParts(Space space, int k);

  abstract int scatterParts(long count, long cells);

  /** {@return up to how many cells are better made by a fold each than by a scatter} */
  abstract int mostFoldedCells();

  abstract void run(Call call, Pass pass);
}
