package dev.culebra.internal.fft.spi;

import dev.culebra.internal.core.Call;

/** Unscaled Fourier transforms, which a graph can replay. */
public interface FftBackend {
  /**
   * {@return whether a transform to another array leaves its input as it is} Never, if it is to
   * real.
   */
  boolean keepsInput(Transform.Kind kind);

  /**
   * The addresses are aligned as a complex number is. The arrays do not overlap, or if both are
   * complex may be the same. The spectrum of a real array has the symmetry that it must have.
   */
  void run(Call call, Transform transform, boolean inverse, long in, long out);
}
