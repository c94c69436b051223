package dev.culebra.internal.primitives.gpu;

import dev.culebra.internal.gpu.GpuPlatform;

class ShimRocmTest extends CompilerTest {
  ShimRocmTest() {
    super(GpuPlatform.HIP, "gfx90a");
  }
}
