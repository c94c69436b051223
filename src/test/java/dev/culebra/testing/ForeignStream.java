package dev.culebra.testing;

import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.GpuRuntime;
import java.lang.foreign.MemorySegment;
import dev.culebra.DeviceStream;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import dev.culebra.internal.Call;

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
