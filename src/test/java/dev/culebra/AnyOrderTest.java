package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Factorisation;
import dev.culebra.sparse.Ilu0;
import dev.culebra.sparse.TriangularSolver;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.ForeignStream;
import dev.culebra.testing.Simulator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a vendor remembers: objects close in any order, and a bystander ruins nothing. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AnyOrderTest extends DeviceTest {
  private static final int VENDORS_PRODUCT = 70_000;
  private static final int N = limited(VENDORS_PRODUCT, 10);

  private CsrMatrix<F64> twice(int n) {
    DeviceBuffer<F64> diagonal = stream.allocate(F64.TYPE, n);
    stream.fill(diagonal, 2);
    return stream.sparse().fromDiagonal(diagonal);
  }

  /** Returns a way to close something that was made on one stream, and last used on another. */
  private Runnable usedOn(DeviceStream worker, String what) {
    int n = what.equals("product") ? VENDORS_PRODUCT : N;
    CsrMatrix<F64> a = twice(n);
    DeviceMatrix<F64> m = worker.allocate(F64.TYPE, 2L * n).asColumnMajor(n, 2);
    worker.fill(m, 4);
    Runnable close;
    if (what.equals("product")) {
      worker.sparse().spmv(0.25, a, m.column(0), 0, m.column(1));
      close = a::close;
    } else if (what.equals("triangle")) {
      TriangularSolver<F64> solver =
          stream.sparse().triangularSolver(a, Fill.LOWER, Diagonal.NON_UNIT);
      solver.refactor(worker, a);
      solver.solve(worker, m.column(0), m.column(1));
      close = solver::close;
    } else {
      Factorisation<F64> factors =
          what.equals("ilu") ? stream.sparse().ilu0(a) : stream.sparse().ic0(a);
      factors.refactor(worker, a);
      factors.apply(worker, m, m);
      close = factors::close;
    }
    assertThat(worker.download(m.column(1))).containsOnly(new double[] {2}, within(1e-14));
    return close;
  }

  private void assertCaptureSurvives(DeviceStream s, Runnable bystander) {
    DeviceBuffer<F64> x = s.upload(new double[] {1});
    s.capture(
            () -> {
              s.blas().scal(2, x);
              CompletableFuture.runAsync(bystander).join();
              s.blas().scal(2, x);
            })
        .launch();
    assertThat(s.download(x)).containsExactly(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ilu", "ic", "triangle", "product"})
  void anObjectOutlivesTheStreamThatLastUsedIt(String what) {
    Runnable close;
    try (DeviceStream worker = device.newStream()) {
      close = usedOn(worker, what);
    }
    Stream.generate(device::newStream).limit(40).toList().forEach(DeviceStream::close);
    device.pool().trim();
    close.run();
    assertCaptureSurvives(stream, () -> {});
  }

  @ParameterizedTest
  @ValueSource(strings = {"ilu", "ic", "triangle", "product"})
  void anObjectMayCloseWhileItsLastStreamCaptures(String what) {
    try (DeviceStream worker = device.newStream()) {
      assertCaptureSurvives(worker, usedOn(worker, what));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ilu", "triangle", "product"})
  void anObjectOutlivesAnotherLibrarysStream(String what) {
    assumeGpu();
    Runnable close;
    try (ForeignStream foreign = ForeignStream.beside(stream);
        DeviceStream worker = device.wrapStream(foreign.handle())) {
      close = usedOn(worker, what);
      CsrMatrix<F64> a = twice(N);
      Ilu0<F64> factors = worker.sparse().ilu0(a);
      DeviceBuffer<F64> x = worker.allocate(F64.TYPE, N);
      worker
          .capture(
              () -> {
                worker.fill(x, 6);
                factors.apply(worker, x, x);
              })
          .launch();
      assertThat(worker.download(x)).containsOnly(3);
    }
    close.run();
    device.pool().trim();
    assertCaptureSurvives(stream, () -> {});
  }

  @Test
  void aBystanderMayCloseItsDeviceTrimAndFreePinnedMemoryDuringACapture() {
    Device theirs = Device.open(DEVICE_ID);
    DeviceStream s = theirs.newStream();
    s.blas().nrm2(s.upload(new double[] {3, 4}));
    s.blas().nativeHandle();
    s.fill(s.allocate(F64.TYPE, 3), 1.5);
    assertCaptureSurvives(stream, theirs::close);
    try (DeviceStream other = device.newStream()) {
      other.blas().nrm2(other.upload(new double[] {3, 4}));
      assertCaptureSurvives(stream, other.allocatePinned(I8.TYPE, 1)::close);
    }
    assertCaptureSurvives(stream, device.pool()::trim);
  }
}
