package dev.culebra.internal.gpu;

import dev.culebra.internal.load.Toolkit;

/** Whose runtime and libraries a GPU is reached through. */
public enum Vendor {
  CUDA(Toolkit.CUDA),
  HIP(Toolkit.ROCM);

  private final Toolkit toolkit;

  Vendor(Toolkit toolkit) {
    this.toolkit = toolkit;
  }

  public Toolkit toolkit() {
    return toolkit;
  }

  /** {@return whether a GPU is NVIDIA's} HIP runs on those too. */
  public static boolean isNvidia(String architecture) {
    return architecture.startsWith("sm_");
  }

  /** {@return an NVIDIA GPU's compute capability, as 90 for {@code sm_90}} */
  public static int capability(String architecture) {
    return Integer.parseInt(architecture.substring("sm_".length()));
  }
}
