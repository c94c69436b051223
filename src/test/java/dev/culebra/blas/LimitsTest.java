package dev.culebra.blas;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.Numeric;
import dev.culebra.testing.Command;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Sizes past 32 bits, and more callers or less stack than a native library expects. */
class LimitsTest extends BlasTest {
  private static final long LONG = (1L << 31) + 5;

  @Test
  void level1ReachesPast32Bits() {
    assumeLarge();
    DeviceBuffer<F32> x = stream.zeros(F32.TYPE, LONG);
    DeviceBuffer<F32> y = stream.zeros(F32.TYPE, LONG);
    stream.fill(x.slice(1, 1), 1.0);
    stream.fill(x.slice(LONG - 1, 1), 4.0);
    stream.fill(y.slice(LONG - 2, 2), 3.0);
    blas.axpy(2, x, y);
    assertThat(stream.download(y.slice(0, 3))).containsExactly(0, 2, 0);
    assertThat(stream.download(y.slice(LONG - 3, 3))).containsExactly(0, 3, 11);
    assertThat(blas.dot(x, y)).isEqualTo(46);
    assertThat(blas.dot(x.reversed(), y)).isEqualTo(3);
    assertThat(blas.iamax(y)).isEqualTo(LONG - 1);
    blas.scal(2, Batch.split(y, 1));
    assertThat(blas.asum(y)).isEqualTo(32);
  }

  @Test
  void level2ReachesPast32BitsOnAGpu() {
    assumeGpu();
    assumeLarge();
    long n = 46_341;
    DeviceMatrix<F32> a = stream.zeros(F32.TYPE, n * n).asRowMajor(n, n);
    DeviceBuffer<F32> x = stream.allocate(F32.TYPE, n);
    DeviceBuffer<F32> y = stream.allocate(F32.TYPE, n);
    stream.fill(a.row(n - 1), 2.0);
    stream.fill(x, 1.0);
    blas.gemv(1, a, x, 0, y);
    assertThat(stream.download(y.slice(n - 2, 2))).containsExactly(0, 2f * n);
  }

  @Test
  void theHostSplitsLevel1AndRefusesTheRest() throws Exception {
    assumeFalse(device.isGpu(), "is about the host");
    Path file = Files.createTempFile("culebra-", ".sparse");
    // A sparse file gives the addresses, and only the pages that are touched take any room.
    try (FileChannel channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
        Arena arena = Arena.ofShared();
        DeviceBuffer<F32> all =
            stream.wrap(
                channel.map(FileChannel.MapMode.READ_WRITE, 0, 4 * LONG, arena), F32.TYPE, LONG)) {
      DeviceVector<F32> x = all.strided(0, 5, 1 << 29);
      DeviceBuffer<F32> y = stream.upload(new float[] {1, 2, -7, 4, 7});
      blas.copy(y, x.reversed());
      blas.axpy(2, y, x);
      assertThat(stream.download(x)).containsExactly(9, 8, -21, 10, 15);
      assertThat(blas.dot(x.reversed(), y)).isEqualTo(277);
      assertThat(blas.nrm2(x)).isCloseTo(Math.sqrt(911), within(1e-5));
      assertThat(new long[] {blas.iamax(x), blas.iamin(x)}).containsExactly(2, 1);
      blas.scal(2, all.strided(0, 2, 1L << 31));
      assertThat(blas.asum(x)).isEqualTo(87);

      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> blas.gemv(1, all.asColumnMajor(1, 5, 1 << 29), y, 0, stream.zeros(F32.TYPE, 1)))
          .withMessageContaining(
              "gemv spans 2147483649 elements, but the host's BLAS reaches only 2147483647");
    }
  }

  @Test
  void theHostSurvivesACrowdAndTheSmallestStack() throws Exception {
    assumeFalse(device.isGpu(), "is about the host");
    Command run = Command.run(Command.java(Crowd.class.getName()));
    assertThat(run.succeeded()).isEqualTo("ok");
    assertThat(run.err()).isEmpty();
  }

  /** In a JVM of its own, since a failure would kill it. */
  static final class Crowd {
    private static final int N = 300;

    public static void main(String[] arguments) throws Exception {
      try (Device host = Device.open("host")) {
        List<FutureTask<?>> tasks = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
          FutureTask<?> task = new FutureTask<>(() -> square(host), null);
          tasks.add(task);
          (i % 4 == 0 ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
        }
        for (FutureTask<?> task : tasks) {
          task.get();
        }
        // Linking a function takes more stack than calling it.
        compute(host, precisions());
        // As little as the JVM allows.
        FutureTask<?> cramped = new FutureTask<>(() -> compute(host, precisions()), null);
        Thread.ofPlatform().stackSize(1).start(cramped);
        cramped.get();
      }
      System.out.print("ok");
    }

    private static void square(Device host) {
      try (DeviceStream s = host.newStream()) {
        DeviceMatrix<F32> ones = s.allocate(F32.TYPE, N * N).asColumnMajor(N, N);
        DeviceBuffer<F32> square = s.allocate(F32.TYPE, N * N);
        s.fill(ones, 1.0);
        s.blas().gemm(1, ones, ones, 0, square.asColumnMajor(N, N));
        if (s.getDouble(square.element(N)) != N) {
          throw new AssertionError("gemm is wrong");
        }
      }
    }

    private static void compute(Device host, List<ElementType<? extends Numeric<?>>> types) {
      try (DeviceStream s = host.newStream()) {
        types.forEach(type -> compute(s, type));
      }
    }

    private static <T extends Numeric<?>> void compute(DeviceStream s, ElementType<T> type) {
      DeviceMatrix<T> ones = s.allocate(type, N * N).asColumnMajor(N, N);
      DeviceMatrix<T> c = s.allocate(type, N * N).asColumnMajor(N, N);
      s.fill(ones, 1.0);
      Blas blas = s.blas();
      Triangular<DeviceMatrix<T>> triangle = Triangular.of(ones, Fill.LOWER, Diagonal.UNIT);
      blas.gemm(1, ones, ones, 0, c);
      blas.symm(Side.LEFT, 1, Symmetric.of(ones, Fill.UPPER), ones, 0, c);
      blas.syrk(1, ones, 0, Symmetric.of(c, Fill.UPPER));
      blas.syr2k(0.5, ones, ones, 0, Symmetric.of(c, Fill.LOWER));
      blas.trmm(Side.LEFT, 1, triangle, c);
      blas.trsm(Side.LEFT, 1, triangle, c);
      blas.trmv(triangle, c.column(0));
      blas.trsv(triangle, c.column(0));
      blas.symv(1, Symmetric.of(ones, Fill.UPPER), ones.row(0), 1, c.column(0));
      blas.gemv(1, ones, ones.row(0), 1, c.column(0));
      if (blas.asum(c.column(0)) != 3 * N * N) {
        throw new AssertionError(blas.asum(c.column(0)));
      }
    }
  }
}
