package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only a JVM of its own can show. */
class ProcessTest extends DeviceTest {
  private static Command child(String scenario, String... flags) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(flags));
    arguments.addAll(List.of(Child.class.getName(), DEVICE_ID, scenario));
    return Command.run(Command.java(arguments.toArray(String[]::new)));
  }

  @Test
  void aFaultIsReportedByEveryLaterCallAndClosingStillWorks() throws Exception {
    assumeTrue(DEVICE_ID.startsWith("cuda"), "needs CUDA: ROCm ends a process whose kernel faults");
    Command child = child("fault");
    assertThat(child.succeeded().lines())
        .hasSize(5)
        .allMatch(
            line ->
                line.contains("DeviceFaultException") && line.contains("cudaErrorIllegalAddress"));
    assertThat(child.err()).isEmpty();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void openingADeviceOpensNoMathLibrary() throws Exception {
    Command child = child("open");
    assertThat(child.succeeded())
        .contains("libjvm")
        .doesNotContain("libcublas", "libnvrtc", "libhipblas", "libopenblas");
    assertThat(child.err()).isEmpty();
  }

  @Test
  void theJvmMayExitDuringCopies() throws Exception {
    for (int round = 0; round < (isLarge() ? 5 : 1); round++) {
      Command child = child("exit");
      assertThat(child.status()).as(child.out() + child.err()).isEqualTo(7);
    }
  }

  @Test
  void aLeakIsReportedWithItsSiteWhenAsked() throws Exception {
    Command quiet = child("leak");
    assertThat(quiet.succeeded().strip()).isEqualTo("70000000");
    assertThat(quiet.err())
        .contains("70000000 bytes", "culebra.trackLeaks")
        .doesNotContain("dropABuffer");
    assertThat(child("leak", "-Dculebra.trackLeaks=true").err())
        .contains("never closed", "dropABuffer");
  }

  @Test
  void cyclesLeaveNoMemoryOrThreadsBehind() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/status")), "needs Linux");
    // A heap that is all resident from the start leaves only native memory to grow.
    String[] growth =
        child(
                "cycles",
                "-Xms128m",
                "-Xmx128m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1")
            .succeeded()
            .strip()
            .split(" ");
    System.out.println(
        "growth in pool bytes, resident KiB, threads, device bytes: " + String.join(" ", growth));
    assertThat(Long.parseLong(growth[0])).as("bytes in the pool").isZero();
    assertThat(Long.parseLong(growth[1])).as("resident KiB").isLessThan(24_000);
    assertThat(Long.parseLong(growth[2])).as("our threads").isZero();
    // Any other process on the GPU moves this figure too.
    if (device.isGpu() && Boolean.getBoolean("culebra.test.alone")) {
      assertThat(Long.parseLong(growth[3])).as("bytes taken on the device").isZero();
    }
  }

  static final class Child {
    public static void main(String[] args) throws Exception {
      try (Device device = Device.open(args[0])) {
        DeviceStream stream = device.newStream();
        switch (args[1]) {
          case "fault" -> fault(stream);
          case "open" -> printMappedFiles();
          case "exit" -> exit(device);
          case "leak" -> leak(stream);
          default -> cycles(stream);
        }
      }
    }

    private static void printMappedFiles() throws Exception {
      for (Thread thread : Thread.getAllStackTraces().keySet()) {
        if (thread.getName().equals("culebra-head-start")) {
          thread.join();
        }
      }
      System.out.println(Files.readString(Path.of("/proc/self/maps")));
    }

    private static void fault(DeviceStream stream) {
      DeviceBuffer<I32> x = stream.upload(new int[1]);
      stream.allocatePinned(I8.TYPE, 1);
      stream.capture(() -> stream.fill(x, 1));
      GpuWork.stall(stream);
      GpuWork.fault(stream);
      CompletableFuture<Void> pending = stream.whenDone();
      Device device = stream.device();
      for (Runnable call :
          new Runnable[] {
            pending::join,
            stream::synchronize,
            () -> stream.fill(x, 0),
            device.pool()::usage,
            () -> Device.open(device.id())
          }) {
        try {
          call.run();
        } catch (RuntimeException e) {
          System.out.println(e);
        }
      }
      x.close();
    }

    private static void exit(Device device) throws InterruptedException {
      CountDownLatch rounds = new CountDownLatch(9);
      Runnable copy =
          () -> {
            DeviceStream stream = device.newStream();
            byte[] bytes = new byte[30_000_000];
            while (true) {
              try (DeviceBuffer<I8> buffer = stream.upload(bytes)) {
                stream.download(buffer, bytes);
              }
              rounds.countDown();
            }
          };
      Thread.ofPlatform().start(copy);
      Thread.ofPlatform().start(copy);
      Thread.ofVirtual().start(copy);
      rounds.await();
      System.exit(7);
    }

    private static void leak(DeviceStream stream) throws InterruptedException {
      stream.allocate(I8.TYPE, 5).close();
      DeviceVector<I8> reachable = stream.allocate(I8.TYPE, 3).reversed();
      dropABuffer(stream);
      stream.scope();
      stream.allocate(I8.TYPE, 11);
      MemoryPool pool = stream.device().pool();
      for (int tries = 0; tries < 100 && pool.usage().leakedBytes() == 0; tries++) {
        System.gc();
        Thread.sleep(10);
      }
      System.out.println(pool.usage().leakedBytes());
      reachable.close();
    }

    private static void dropABuffer(DeviceStream stream) {
      stream.allocate(I8.TYPE, 70_000_000);
    }

    private static void cycles(DeviceStream stream) throws Exception {
      cycle(stream, 20_000, 5);
      MemoryPool pool = stream.device().pool();
      pool.trim();
      long free = pool.usage().freeBytes();
      long resident = residentKib();
      long threads = ourThreads();
      cycle(stream, 1_000_000, 100);
      pool.trim();
      System.out.println(
          pool.usage().reservedBytes()
              + " "
              + (residentKib() - resident)
              + " "
              + (ourThreads() - threads)
              + " "
              + (free - pool.usage().freeBytes()));
    }

    private static void cycle(DeviceStream stream, int allocations, int devices) {
      for (int i = 0; i < allocations; i++) {
        stream.allocate(F64.TYPE, 1 + i % 1000).close();
      }
      byte[] bytes = new byte[3_000_000];
      for (int i = 0; i < devices; i++) {
        try (Device device = Device.open(stream.device().id())) {
          DeviceStream own = device.newStream();
          DeviceBuffer<F32> x = own.upload(bytes).reinterpret(F32.TYPE);
          own.fill(x, 1.5);
          own.blas().dot(x, x);
          own.whenDone().join();
        }
      }
    }

    private static long residentKib() throws Exception {
      System.gc();
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith("VmRSS"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    }

    private static long ourThreads() throws InterruptedException {
      // A pool reports that it has ended just before its last thread does.
      Thread.sleep(100);
      return Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> thread.getName().startsWith("culebra"))
          .count();
    }

    private Child() {}
  }
}
