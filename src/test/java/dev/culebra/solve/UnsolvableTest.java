package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.ResourceGroup;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Systems with no solution, on which a solver must neither claim success nor return nonsense. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UnsolvableTest extends DeviceTest {
  /** The Laplacian of a grid with no fixed node, whose null space is the constants. */
  private <T extends Numeric<?>> CsrMatrix<T> neumann(ElementType<T> type, int height, int width) {
    int n = height * width;
    int[] offsets = new int[n + 1];
    int[] columns = new int[5 * n];
    double[] values = new double[5 * n];
    int count = 0;
    for (int i = 0; i < n; offsets[++i] = count) {
      int[] line = {
        i - width, i % width > 0 ? i - 1 : -1, i, i % width < width - 1 ? i + 1 : -1, i + width
      };
      int[] inside = IntStream.of(line).filter(j -> j >= 0 && j < n).toArray();
      for (int j : inside) {
        columns[count] = j;
        values[count++] = j == i ? inside.length - 1 : -1;
      }
    }
    return stream.upload(
        HostCsr.of(
            type, n, n, offsets, Arrays.copyOf(columns, count), Arrays.copyOf(values, count)));
  }

  private <T extends Real<T>> DeviceBuffer<T> upload(double[] values, ElementType<T> type) {
    DeviceBuffer<T> converted = stream.allocate(type, values.length);
    stream.primitives().convert(stream.upload(values), converted);
    return converted;
  }

  private <T extends Real<T>> double residual(
      CsrMatrix<T> a, DeviceBuffer<T> b, DeviceBuffer<T> x) {
    DeviceBuffer<T> rest = stream.allocate(b.type(), b.length());
    stream.copy(b, rest);
    stream.sparse().spmv(-1, a, x, 1, rest);
    return stream.blas().nrm2(rest) / stream.blas().nrm2(b);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7, 10, 16, 25, 40})
  void gmresEndsBetweenTheLeastResidualAndTheFirst(int n) {
    assertBounded(F64.TYPE, n);
    assertBounded(F32.TYPE, n);
  }

  private <T extends Real<T>> void assertBounded(ElementType<T> type, int n) {
    double[] ramp = IntStream.rangeClosed(1, n).asDoubleStream().toArray();
    // No x takes away the part of b along the constants. For n = 10 that is 0.8864 of it.
    double least = (n + 1) / 2.0 * Math.sqrt(n / DoubleStream.of(ramp).map(v -> v * v).sum());
    CsrMatrix<T> a = neumann(type, 1, n);
    DeviceBuffer<T> b = upload(ramp, type);
    DeviceBuffer<T> x = stream.zeros(type, n);
    SolveResult result = Solver.gmres().maxIterations(500).solve(stream, a, b, x);
    assertThat(result.converged()).isFalse();
    assertThat(result.residual()).as("%s: %s", type, result).isBetween(least * (1 - 1e-3), 1.0);
    assertThat(residual(a, b, x)).isCloseTo(result.residual(), within(1e-3));
  }

  @Test
  void cgThatDivergesStopsEarlyWithAboutItsBestIterate() {
    int side = Simulator.isChosen() ? 20 : 100;
    double[] noise = new Random(1).doubles((long) side * side, -1, 1).toArray();
    double mean = DoubleStream.of(noise).average().orElseThrow();
    CsrMatrix<F64> a = neumann(F64.TYPE, side, side);
    DeviceBuffer<F64> b = stream.upload(DoubleStream.of(noise).map(v -> v - mean + 1e-7).toArray());
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, noise.length);
    SolveResult result = Solver.cg().preconditioner(Jacobi.of(stream, a)).solve(stream, a, b, x);
    assertThat(result.reason()).as("%s", result).isEqualTo(StopReason.STAGNATED);
    assertThat(result.detail()).contains("diverges");
    assertThat(result.iterations()).isLessThan(5000);
    assertThat(result.residual())
        .isLessThanOrEqualTo(2 * DoubleStream.of(result.history()).min().orElseThrow())
        .isLessThan(5e-6);
    assertThat(residual(a, b, x)).isCloseTo(result.residual(), within(1e-10));
  }

  @Test
  void aResidualThatIsRoundingNoiseIsNoConvergence() {
    // The second row is three times the first, but at this x its terms round, so that b - Ax is 0.
    DeviceBuffer<F64> b = stream.upload(new double[] {1, 2});
    DeviceBuffer<F64> x = stream.upload(new double[] {0x1p52 + 2, 0x1p52 + 1});
    LinearOperator<F64> unfused =
        new LinearOperator<>() {
          @Override
          public long rows() {
            return 2;
          }

          @Override
          public long cols() {
            return 2;
          }

          @Override
          public void apply(DeviceStream s, DeviceVector<F64> in, DeviceVector<F64> out) {
            double[] v = s.download(in);
            s.upload(new double[] {v[0] - v[1], 3 * v[0] - 3 * v[1]}, out);
          }
        };
    SolveResult result = Solver.gmres().solve(stream, unfused, b, x);
    assertThat(result.history()).hasSize(1);
    assertThat(result.reason()).isEqualTo(StopReason.STAGNATED);
    assertThat(result.detail()).contains("rounding noise");
  }

  @Test
  void aWorkspaceThatTheFirstSolveClosedSaysSoAndAGroupKeepsIt() {
    CsrMatrix<F64> a = stream.sparse().fromDiagonal(stream.upload(new double[] {1, 2}));
    DeviceBuffer<F64> b = stream.upload(new double[] {1, 1});
    ResourceGroup parts = stream.newGroup();
    for (boolean grouped : new boolean[] {true, false}) {
      List<DeviceBuffer<F64>> work = new ArrayList<>();
      Supplier<DeviceBuffer<F64>> maker = () -> stream.allocate(F64.TYPE, 2);
      Solver<F64> solver =
          Solver.cg()
              .<F64>preconditioner(
                  (s, r, z) -> {
                    if (work.isEmpty()) {
                      work.add(grouped ? parts.make(maker) : maker.get());
                    }
                    s.copy(r, work.getFirst());
                    s.copy(work.getFirst(), z);
                  });
      Supplier<SolveResult> solve = () -> solver.solve(stream, a, b, stream.zeros(F64.TYPE, 2));
      assertThat(solve.get().converged()).isTrue();
      if (grouped) {
        assertThat(solve.get().converged()).isTrue();
      } else {
        assertThatThrownBy(solve::get).hasMessageContaining("belonged to a solve that has ended");
      }
    }
  }
}
