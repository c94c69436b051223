package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class HostGarbageTest {
  @Test
  void mapAndReduceAllocateNothingPerElement() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int n = 4_000_000;
    try (Device host = Device.open("host");
        DeviceStream stream = host.newStream()) {
      Primitives p = stream.primitives();
      DeviceBuffer<F64> x = stream.zeros(F64.TYPE, n);
      long allocated = 0;
      // The first round loads classes.
      for (int round = 1; round <= 2; round++) {
        long before = threads.getTotalThreadAllocatedBytes();
        p.transform(x, v -> v.abs().plus(1000), x);
        Number sum = p.sum(x);
        allocated = threads.getTotalThreadAllocatedBytes() - before;
        assertThat(sum).isEqualTo(1000.0 * round * n);
      }
      assertThat(allocated).isLessThan(n / 2);
    }
  }
}
