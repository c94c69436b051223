package dev.culebra.internal.primitives.gpu;

import dev.culebra.internal.platform.GpuPlatform;

class ShimRocmTest extends CompilerTest {
  ShimRocmTest() {
    super(GpuPlatform.HIP, "gfx90a", "gfx1100", "gfx90a:sramecc+:xnack-");
  }
}
