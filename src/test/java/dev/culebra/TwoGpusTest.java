package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.dlpack.DLManagedTensorVersioned;
import dev.culebra.io.DlPack;
import dev.culebra.testing.CCompiler;
import dev.culebra.testing.Command;
import dev.culebra.testing.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The GPU layer against a stub runtime that refuses any call on the wrong device. */
class TwoGpusTest {
  @TempDir Path home;

  @Test
  void tenThousandVirtualThreadsEachReachTheRightDevice() throws Exception {
    assertThat(run(Child.class)).isEqualTo("10008");
  }

  @Test
  void aTensorsDeleterLeavesItsCallersDeviceCurrent() throws Exception {
    assertThat(run(Deleting.class)).isEqualTo("1");
  }

  private String run(Class<?> main) throws Exception {
    String source;
    try (var in = TwoGpusTest.class.getResourceAsStream("two-gpus.c")) {
      source = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    Path driver = CCompiler.library(home.resolve("libcuda.so.1"), source);
    CCompiler.library(
        home.resolve("lib/libcudart.so.13"), "", "-Wl,--no-as-needed", driver.toString());

    Command child =
        Command.run(
            Command.java(
                "-Dculebra.cuda.home=" + home,
                "-Dculebra.cuda.driver=" + driver,
                "-Djdk.virtualThreadScheduler.parallelism=8",
                main.getName()));

    assertThat(child.err()).isEmpty();
    return child.succeeded().strip();
  }

  static final class Deleting {
    public static void main(String[] args) {
      try (Device first = Device.open("cuda:0")) {
        DeviceStream stream = first.newStream();
        DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
        MemorySegment tensor = DlPack.export(stream, x);
        x.close();
        CudaRuntime.cudaSetDevice(1);
        DLManagedTensorVersioned.deleter.invoke(DLManagedTensorVersioned.deleter(tensor), tensor);
        MemorySegment current = Arena.ofAuto().allocate(ValueLayout.JAVA_INT);
        CudaRuntime.cudaGetDevice(current);
        System.out.println(current.get(ValueLayout.JAVA_INT, 0));
      }
    }
  }

  static final class Child {
    public static void main(String[] args) {
      AtomicInteger right = new AtomicInteger();
      try (Device first = Device.open("cuda:0");
          Device second = Device.open("cuda:1")) {
        List<DeviceStream> streams =
            IntStream.range(0, 16)
                .mapToObj(i -> (i % 2 == 0 ? first : second).newStream())
                .toList();
        Threads.run(
            8,
            10_000,
            i -> {
              DeviceStream here = streams.get(i % 16);
              DeviceStream there = streams.get((i + 1) % 16);
              try (DeviceBuffer<I32> x = here.upload(new int[] {i});
                  DeviceBuffer<I32> y = there.zeros(I32.TYPE, 1)) {
                here.synchronize();
                here.copy(x, y);
                if (streams.get((i + 3) % 16).download(y)[0] == i) {
                  right.incrementAndGet();
                }
              }
            });
      }
      System.out.println(right);
    }

    private Child() {}
  }
}
