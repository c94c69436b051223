package dev.culebra.testing;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.DeviceStream;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.gpu.GpuRuntime;
import dev.culebra.internal.gpu.GpuStream;
import java.lang.foreign.MemorySegment;

/** A vendor's stream that another library would own. */
public record ForeignStream(GpuRuntime runtime, MemorySegment handle) implements AutoCloseable {
  /** Makes one on the GPU of {@code neighbour}. */
  public static ForeignStream beside(DeviceStream neighbour) {
    try (Call call = Call.begin(neighbour)) {
      GpuRuntime runtime = ((GpuStream) call.backend()).device().runtime();
      assertThat(runtime.streamCreate(call.slot(0))).isZero();
      return new ForeignStream(runtime, call.slot(0).get(ADDRESS, 0));
    }
  }

  @Override
  public void close() {
    assertThat(runtime.streamDestroy(handle)).isZero();
  }
}
