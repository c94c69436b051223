package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LobpcgTest extends DeviceTest {
  private <T extends Numeric<?>> DeviceMatrix<T> zeros(ElementType<T> type, int rows, int cols) {
    return stream.zeros(type, (long) rows * cols).asRowMajor(rows, cols);
  }

  @ParameterizedTest
  @MethodSource("dev.culebra.solve.AmgTest#types")
  <T extends Numeric<?>> void findsBothEndsOfTheLaplaciansSpectrum(ElementType<T> type) {
    int side = limited(24, 3000);
    TestSystem<T> system = TestSystem.withRandomRightHand(stream, Lattices.laplacian(type, side));
    double[] exact = Lattices.eigenvalues(side);
    double slack = TestSystem.isSingle(type) ? 1e-4 : 1e-11;
    DeviceMatrix<T> vectors = zeros(type, side * side, 4);
    EigenResult least =
        Lobpcg.smallest().preconditioner(Amg.of(stream, system.a)).solve(stream, system.a, vectors);
    assertThat(least.converged()).as("%s", least).isTrue();
    assertThat(least.iterations()).isLessThan(50);
    assertThat(least.values()).containsExactly(Arrays.copyOf(exact, 4), within(slack / 10));
    checkPairs(system, null, vectors, least);

    stream.fill(vectors, 0);
    EigenResult greatest = Lobpcg.largest().solve(stream, system.a, vectors);
    assertThat(greatest.converged()).as("%s", greatest).isTrue();
    double[] top = IntStream.rangeClosed(1, 4).mapToDouble(k -> exact[side * side - k]).toArray();
    assertThat(greatest.values()).containsExactly(top, within(slack));
    checkPairs(system, null, vectors, greatest);
  }

  private static <T extends Numeric<?>> void checkPairs(
      TestSystem<T> system, HostCsr<T> mass, DeviceMatrix<T> vectors, EigenResult result) {
    double slack = TestSystem.isSingle(vectors.type()) ? 2e-4 : 1e-7;
    for (int j = 0; j < vectors.cols(); j++) {
      double[] x = system.download(vectors.column(j));
      double[] mx = mass == null ? x : TestSystem.times(mass, x);
      double value = result.values()[j];
      assertThat(TestSystem.times(system.host, x))
          .containsExactly(Arrays.stream(mx).map(m -> value * m).toArray(), within(slack));
      for (int i = 0; i <= j; i++) {
        assertThat(TestSystem.dot(system.download(vectors.column(i)), mx))
            .isCloseTo(i == j ? 1 : 0, within(slack));
      }
    }
  }

  /** Linear elements on a string; a phase on each edge changes no eigenvalue. */
  @Test
  void takesAMassMatrix() {
    int n = 200;
    HostCsr<C128> mass = chain(n, 4, 1);
    TestSystem<C128> system = TestSystem.withRandomRightHand(stream, chain(n, 2, -1));
    DeviceMatrix<C128> vectors = zeros(C128.TYPE, n, 3);
    EigenResult result =
        Lobpcg.smallest()
            .mass(stream.upload(mass))
            .preconditioner(stream.sparse().ic0(system.a))
            .solve(stream, system.a, vectors);
    double[] exact =
        IntStream.rangeClosed(1, 3)
            .mapToDouble(k -> Math.cos(k * Math.PI / (n + 1)))
            .map(cos -> (1 - cos) / (2 + cos))
            .toArray();
    assertThat(result.converged()).as("%s", result).isTrue();
    assertThat(result.values()).containsExactly(exact, within(1e-14));
    checkPairs(system, mass, vectors, result);
  }

  private static HostCsr<C128> chain(int n, double diagonal, double beside) {
    return TestSystem.matrix(
        C128.TYPE,
        n,
        i ->
            Map.of(
                i - 1,
                new double[] {0.6 * beside, 0.8 * beside},
                i,
                new double[] {diagonal, 0},
                i + 1,
                new double[] {0.6 * beside, -0.8 * beside}));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4, 8, 9})
  void findsAnyShareOfASmallSpectrum(int count) {
    EigenResult result =
        Lobpcg.smallest()
            .solve(
                stream, stream.upload(Lattices.laplacian(F64.TYPE, 3)), zeros(F64.TYPE, 9, count));
    assertThat(result.converged()).as("%s", result).isTrue();
    assertThat(result.values())
        .containsExactly(Arrays.copyOf(Lattices.eigenvalues(3), count), within(1e-12));
  }

  @Test
  void findsAnEigenvalueOfZero() {
    CsrMatrix<F64> free =
        stream.upload(Lattices.diffusion(F64.TYPE, 12, (_, other) -> other < 0 ? 0 : 1));
    EigenResult result = Lobpcg.smallest().solve(stream, free, zeros(F64.TYPE, 144, 3));
    double second = 2 - 2 * Math.cos(Math.PI / 12);
    assertThat(result.converged()).as("%s", result).isTrue();
    assertThat(result.values()).containsExactly(new double[] {0, second, second}, within(1e-12));
  }

  @Test
  void saysWhyItFailed() {
    CsrMatrix<F64> a = stream.upload(Lattices.laplacian(F64.TYPE, 12));
    DeviceMatrix<F64> vectors = zeros(F64.TYPE, 144, 2);
    assertThat(Lobpcg.smallest().maxIterations(2).solve(stream, a, vectors))
        .returns(StopReason.ITERATION_LIMIT, EigenResult::reason)
        .returns(2, EigenResult::iterations);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Lobpcg.smallest().solve(stream, a, zeros(F64.TYPE, 143, 2)));
    stream.fill(a.values().element(5), Double.NaN);
    assertThat(Lobpcg.smallest().solve(stream, a, vectors).reason())
        .isEqualTo(StopReason.NOT_FINITE);
    stream.fill(a.values().element(5), -1);
    stream.fill(vectors, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Lobpcg.smallest().solve(stream, a, vectors))
        .withMessageContaining("are dependent");
  }
}
