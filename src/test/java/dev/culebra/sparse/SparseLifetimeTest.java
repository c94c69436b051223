package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Scope;
import dev.culebra.testing.Downloads;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Owners, threads, graphs, and what crosses to the host. */
@Tag(Simulator.TAG)
class SparseLifetimeTest extends SparseTestBase {
  private static final int N = limited(100_000, 10);

  /** Triplets, last first, of 4 on the diagonal and -1 at a distance of 1000 on either side. */
  private CooArrays<F64, I32> banded() {
    int[] slots =
        IntStream.range(0, 3 * N)
            .map(k -> 3 * N - 1 - k)
            .filter(k -> column(k) >= 0 && column(k) < N)
            .toArray();
    return new CooArrays<>(
        N,
        N,
        stream.upload(IntStream.of(slots).map(k -> k / 3).toArray()),
        stream.upload(IntStream.of(slots).map(SparseLifetimeTest::column).toArray()),
        stream.upload(IntStream.of(slots).mapToDouble(k -> k % 3 == 1 ? 4 : -1).toArray()));
  }

  private static int column(int slot) {
    return slot / 3 + (slot % 3 - 1) * 1000;
  }

  @Test
  void onlyAFewScalarsReachTheHost(@TempDir Path folder) throws Exception {
    CooArrays<F64, I32> triplets = banded();
    DeviceMatrix<F64> dense = dense(F64.TYPE, Reference.full(F64.TYPE, 200, 200, 1), Layout.ROWS);
    CsrMatrix<F64> a = sparse.matrix(triplets);
    List<Runnable> operations =
        List.of(
            () -> sparse.matrix(triplets),
            () -> sparse.matrix(sparse.toCsr(a, I64.TYPE)),
            () -> sparse.matrix(sparse.toCsc(a, I32.TYPE)),
            () -> sparse.matrix(sparse.toCoo(a, I64.TYPE)),
            () -> sparse.matrix(sparse.toBsr(a, 2, I32.TYPE)),
            () -> sparse.toDense(sparse.fromDense(dense)),
            () -> sparse.prune(a, Pruning.threshold(1)),
            () -> sparse.prune(a, Pruning.percentage(50).keepingDiagonal()),
            () -> sparse.prune(dense, Pruning.percentage(50)),
            () -> sparse.multiply(a, sparse.add(1, a, 1, a.transposed())),
            () -> sparse.ilu0(a).refactor(stream, a));
    long bytes = Downloads.bytesDuring(() -> operations.forEach(Runnable::run), folder);
    assertThat(bytes).isBetween(4L * operations.size(), 3L * Long.BYTES * operations.size());
  }

  @Test
  void streamsShareAMatrixAndItsFactors() {
    CsrMatrix<F64> a = sparse.matrix(banded());
    // This pattern has no fill, so both factorisations are exact.
    List<Preconditioner<F64>> inverses = List.of(sparse.ilu0(a), sparse.ic0(a));
    Threads.run(
        2,
        2,
        task -> {
          try (DeviceStream own = device.newStream()) {
            double[] expected = IntStream.range(0, N).mapToDouble(i -> i % (task + 3)).toArray();
            DeviceBuffer<F64> x = own.upload(expected);
            DeviceBuffer<F64> y = own.allocate(F64.TYPE, N);
            Runnable roundTrips =
                () -> {
                  for (int turn = task; turn < task + 2; turn++) {
                    a.apply(own, x, y);
                    inverses.get(turn % 2).apply(own, y, x);
                  }
                };
            DeviceGraph graph = own.capture(roundTrips);
            for (int round = 0; round < 4; round++) {
              graph.launch();
              roundTrips.run();
            }
            assertArrayEquals(expected, own.download(x), 1e-11);
          }
        });
  }

  @Test
  void closingLeavesQueuedWorkAndGraphsSound() {
    CsrMatrix<F64> a = sparse.matrix(banded());
    Ilu0<F64> ilu = sparse.ilu0(a);
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, N);
    DeviceBuffer<F64> y = stream.allocate(F64.TYPE, N);
    Runnable roundTrip =
        () -> {
          a.apply(stream, x, y);
          ilu.apply(stream, y, x);
        };
    stream.fill(x, 1.0);
    roundTrip.run();
    DeviceGraph graph = stream.capture(roundTrip);
    GpuWork.stall(stream);
    graph.launch();
    a.close();
    ilu.close();
    stream.fill(stream.allocate(I32.TYPE, 3L * N), 1 << 30);
    graph.launch();
    graph.close();
    double[] ones = IntStream.range(0, N).mapToDouble(_ -> 1).toArray();
    assertArrayEquals(ones, stream.download(x), 1e-12);
    assertThatIllegalStateException().isThrownBy(() -> a.transposed().apply(stream, x, y));
    assertThatIllegalStateException().isThrownBy(() -> ilu.apply(stream, x, y));
  }

  @Test
  void aScopeClosesOrKeepsWholeObjects() {
    long used = device.pool().usage().usedBytes();
    Ic0<F64> kept;
    CsrMatrix<F64> a;
    try (Scope scope = stream.scope()) {
      a = upload(F64.TYPE, Reference.of(1, 1, 4));
      kept = scope.keep(sparse.ic0(a));
    }
    assertThat(a.values().isOpen()).isFalse();
    try (DeviceBuffer<F64> x = stream.upload(new double[] {8, 4})) {
      for (int i = 0; i < 2; i++) {
        try (Scope _ = stream.scope()) {
          kept.apply(stream, x.asColumnMajor(1, 2), x.asColumnMajor(1, 2));
        }
      }
      assertThat(stream.download(x)).containsExactly(0.5, 0.25);
    }
    kept.close();
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  @Test
  void whatNeedsTheHostIsRefusedInACapture() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.of(1, 1, 4));
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.capture(() -> sparse.ilu0(a)))
        .withMessageContaining("ilu0 cannot be captured");
    assertThat(stream.download(sparse.diagonal(a))).containsExactly(4);
  }

  @Test
  void refusesAMatrixOfAnotherDevice() {
    try (Device other = Device.open("host");
        DeviceStream foreign = other.newStream()) {
      CsrMatrix<F64> a = foreign.upload(Reference.of(1, 1, 4).toCsr(F64.TYPE));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> sparse.copy(a))
          .withMessageContaining("another Device");
    }
  }
}
