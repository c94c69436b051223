package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Scope;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Hermitian;
import dev.culebra.blas.Symmetric;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import dev.culebra.testing.Units;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What rests on a Cholesky factor, and the allocating forms for one matrix. */
class DefiniteTest extends LinalgTest {
  private static Plain inUnits(Plain a, double ratio) {
    return Plain.of(
        a.rows(), a.cols(), (i, j) -> a.at(i, j).times(Math.pow(ratio, i % 3 + j % 3 - 2)));
  }

  private void assertGeneralised(
      ElementType<?> type, Plain a, Plain b, double ratio, Eigenpairs<?, ?> pairs) {
    Plain found = members(pairs.vectors()).getFirst();
    Plain vectors =
        Plain.of(a.rows(), a.rows(), (i, j) -> found.at(i, j).times(Math.pow(ratio, i % 3 - 1)));
    Plain values = read(pairs.values());
    assertThat(Stream.of(values.byRows()).map(ComplexValue::re).toList()).isSorted();
    assertNear(
        "V' b V",
        type,
        vectors.adjoint().times(b).times(vectors),
        Plain.identity(a.rows()),
        b.norm());
    assertNear(
        "a V", type, a.times(vectors), b.times(vectors).scaledBy(values), a.norm() * b.norm());
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, 1e8})
  void generalisedEigenpairsMultiplyBackInAnyUnits(double ratio) {
    Plain a = Units.grid(3, 3, 1);
    Plain b = definite(F64.TYPE, 9, 1);
    assertGeneralised(
        F64.TYPE,
        a,
        b,
        ratio,
        linalg.eigh(
            lowerOnly(inUnits(a, ratio)).on(stream, F64.TYPE, Layout.ROWS),
            lowerOnly(inUnits(b, ratio)).on(stream, F64.TYPE, Layout.ROWS)));

    Plain half = Plain.random(C64.TYPE, 9, 9, 2);
    Plain c = half.plus(half.adjoint());
    Plain d = definite(C64.TYPE, 9, 3);
    assertGeneralised(
        C64.TYPE,
        c,
        d,
        ratio,
        linalg.eigh(
            Hermitian.of(
                lowerOnly(inUnits(c, ratio)).adjoint().on(stream, C64.TYPE, Layout.ROWS),
                Fill.UPPER),
            Hermitian.of(
                lowerOnly(inUnits(d, ratio)).on(stream, C64.TYPE, Layout.ROWS), Fill.LOWER)));
  }

  private DeviceMatrix<F64> square(double... byRows) {
    return stream.upload(byRows).asRowMajor(2, 2);
  }

  @Test
  void aGeneralisedProblemNeedsADefiniteB() {
    DeviceMatrix<F64> a = square(2, 1, 1, 2);
    DeviceMatrix<F64> upper = square(2, 1, 0, 2);
    assertFails(() -> linalg.eigh(a, square(1, 2, 2, 1)), Reason.NOT_POSITIVE_DEFINITE, 0, 1);
    assertFails(() -> linalg.eigh(a, square(1, 1, 1, 1 + 0x1p-52)), Reason.SINGULAR, 0, 1);
    assertThatThrownBy(() -> linalg.eigh(a, upper))
        .hasMessageContaining("Symmetric.of(b, Fill.UPPER)");
    assertThatThrownBy(() -> linalg.eigh(upper, a))
        .hasMessageContaining("Symmetric.of(a, Fill.UPPER)");
    assertThat(
            stream.download(
                linalg.eigh(Symmetric.of(a, Fill.LOWER), Symmetric.of(upper, Fill.UPPER)).values()))
        .containsExactly(new double[] {1, 1}, within(1e-14));
  }

  /** The identity, but for one direction; the first bound clears only the best of them. */
  @ParameterizedTest
  @CsvSource({"0.5,true", "1e-12,true", "1e-14,true", "2e-16,false"})
  void aFirstSolveFindsOneWeakDirection(double least, boolean solvable) {
    int n = 200;
    Plain a = Plain.identity(n).with(150, 20, new ComplexValue(1 - least, 0));
    Cholesky<F64> factors = linalg.cholesky(a.on(stream, F64.TYPE, Layout.ROWS));
    DeviceBuffer<F64> x = Plain.of(n, 1, (_, _) -> new ComplexValue(1, 0)).on(stream, F64.TYPE);
    if (solvable) {
      factors.solve(stream, x, x);
      assertThat(stream.download(x)[150]).isCloseTo(1 / (2 - least), within(0.02));
    } else {
      assertFails(() -> factors.solve(stream, x, x), Reason.SINGULAR, 0, 150);
    }
  }

  @Test
  void aStackOfSubnormalsHasItsFactors() {
    Plain a = Plain.real(2, 2, 3, 1, 1, 3);
    List<Plain> roots = members(linalg.cholesky(stack(F32.TYPE, List.of(a, a.times(0x1p-148)))));
    Plain expected = Plain.real(2, 2, Math.sqrt(3), 0, 1 / Math.sqrt(3), Math.sqrt(8.0 / 3));
    assertNear("plain", F32.TYPE, roots.getFirst(), expected, 1);
    assertNear("tiny", F32.TYPE, roots.getLast().times(0x1p74), expected, 1);

    var inPlace = stack(F32.TYPE, List.of(a, a));
    linalg.choleskyBatched(inPlace, inPlace);
    assertNear("in place", F32.TYPE, members(inPlace).getLast(), expected, 1);
  }

  @Test
  void resultsForOneMatrixAreAllocatedInTheScope() {
    DeviceMatrix<F64> a = square(2, 1, 1, 2);
    DeviceBuffer<F64> b = stream.upload(new double[] {4, 5});
    Map<DeviceArray<F64>, double[]> results;
    try (Scope _ = stream.scope()) {
      Fit<F64> fit = linalg.leastSquares(a.submatrix(0, 0, 2, 1), b);
      assertThat(fit.rank()).isOne();
      results =
          Map.of(
              linalg.solve(a, b), new double[] {1, 2},
              linalg.inverse(a), new double[] {2.0 / 3, -1.0 / 3, -1.0 / 3, 2.0 / 3},
              fit.x(), new double[] {2.6},
              linalg.leastSquares(a, b, 0.5).x(), new double[] {1.5, 1.5},
              linalg.eigh(a).values(), new double[] {1, 3},
              linalg.eigh(Symmetric.of(a, Fill.UPPER)).values(), new double[] {1, 3},
              linalg.svd(a).values(), new double[] {3, 1},
              linalg.singularValues(a), new double[] {3, 1});
      results.forEach(
          (result, expected) ->
              assertThat(stream.download(result)).containsExactly(expected, within(1e-14)));
    }
    assertThat(results.keySet()).noneMatch(DeviceArray::isOpen);
  }
}
