package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.ZeroPivotException;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class JacobiTest extends DeviceTest {
  @ParameterizedTest
  @FieldSource("dev.culebra.solve.TestSystem#TYPES")
  <T extends Numeric<?>> void solvesADiagonalSystemIntoAnyView(ElementType<T> type) {
    var a = TestSystem.matrix(type, 300, i -> Map.of(i, new double[] {1 + i, 2 - i}));
    TestSystem<T> system = TestSystem.withRandomRightHand(stream, a);
    Jacobi<T> jacobi = Jacobi.of(stream, system.a);
    DeviceVector<T> z = stream.zeros(type, 601).strided(1, 300, 2).reversed();
    try (DeviceGraph graph = stream.capture(() -> jacobi.apply(stream, system.b, z))) {
      graph.launch();
    }
    assertThat(system.residual(z)).isLessThan(TestSystem.isSingle(type) ? 1e-6 : 1e-15);
  }

  @ParameterizedTest
  @EnumSource
  void namesTheFirstZero(ZeroPivotException.Kind kind) {
    int shift = kind == ZeroPivotException.Kind.STRUCTURAL ? 1 : 0;
    var a =
        stream.upload(
            TestSystem.matrix(
                F64.TYPE,
                900,
                i ->
                    i % 300 == 299
                        ? Map.of(i + shift, new double[] {0})
                        : Map.of(i, new double[] {1})));
    long used = device.pool().usage().usedBytes();
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(() -> Jacobi.of(stream, a))
        .matches(e -> e.row() == 299 && e.kind() == kind);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  @Test
  void outlivesItsMatrixAndScope() {
    Jacobi<F64> jacobi;
    try (Scope scope = stream.scope()) {
      jacobi =
          scope.keep(
              Jacobi.of(
                  stream,
                  stream.upload(TestSystem.dense(new double[] {2, 7}, new double[] {7, 4}))));
    }
    var z = stream.zeros(F64.TYPE, 2);
    jacobi.apply(stream, stream.upload(new double[] {1, 1}), z);
    assertThat(stream.download(z)).containsExactly(new double[] {0.5, 0.25}, within(1e-16));
  }

  private CsrMatrix<F64> diagonal(double... entries) {
    return stream.sparse().fromDiagonal(stream.upload(entries));
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE, 0})
  void anEntryWithNoFiniteInverseIsRefusedAndTheOldDiagonalStays(double entry) {
    assertThatThrownBy(() -> Jacobi.of(stream, diagonal(1, entry)))
        .isInstanceOfSatisfying(ZeroPivotException.class, e -> assertThat(e.row()).isEqualTo(1));
    Jacobi<F64> jacobi = Jacobi.of(stream, diagonal(2, 4));
    assertThatThrownBy(() -> jacobi.refactor(stream, diagonal(1, entry)))
        .isInstanceOf(ZeroPivotException.class);
    DeviceBuffer<F64> r = stream.upload(new double[] {8, 8});
    jacobi.apply(stream, r, r);
    assertThat(stream.download(r)).containsExactly(4, 2);
    jacobi.refactor(stream, diagonal(4, 1));
    jacobi.apply(stream, r.reversed(), r.reversed());
    assertThat(stream.download(r)).containsExactly(4, 0.5);
  }

  @Test
  void aViewGivesItsOwnDiagonal() {
    CsrMatrix<C128> a = stream.sparse().fromDiagonal(stream.upload(new double[] {0, 2}, C128.TYPE));
    DeviceBuffer<C128> r = stream.upload(new double[] {4, 0}, C128.TYPE);
    Jacobi.of(stream, a.adjoint()).apply(stream, r, r);
    assertThat(stream.download(r)).containsExactly(new double[] {0, 2}, within(0.0));
  }
}
