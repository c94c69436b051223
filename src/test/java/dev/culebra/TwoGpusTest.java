package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.CCompiler;
import dev.culebra.testing.Command;
import dev.culebra.testing.Threads;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The GPU layer against a stub runtime that refuses any call on the wrong device. */
class TwoGpusTest {
  @Test
  void tenThousandVirtualThreadsEachReachTheRightDevice(@TempDir Path home) throws Exception {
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
                Child.class.getName()));

    assertThat(child.succeeded().strip()).isEqualTo("10008");
    assertThat(child.err()).isEmpty();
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
