package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.testing.Simulator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Incomplete factors by colours, and solves by sweeps. */
@Tag(Simulator.TAG)
class ParallelFactorsTest extends SparseTestBase {
  private static final String SYSTEMS = "dev.culebra.sparse.SparseTriangularTest#systems";
  private static final IluOptions COLOURS = IluOptions.DEFAULT.multicolour();

  private static Reference hermitian(Reference a) {
    Reference below = a.where((i, j) -> j < i);
    return below.plus(below.adjoint()).withDiagonal(new ComplexValue(4, 0));
  }

  private static Reference lower(Reference factors) {
    return factors.where((i, j) -> j < i).withDiagonal(Reference.ONE);
  }

  private static Reference upper(Reference factors) {
    return factors.where((i, j) -> j >= i);
  }

  private Reference permutation(Factorisation<?> factors) {
    long[] order = stream.download(factors.permutation(stream));
    assertThat(order).containsExactlyInAnyOrder(LongStream.range(0, order.length).toArray());
    return new Reference(
        order.length, order.length, (i, j) -> order[i] == j ? Reference.ONE : null);
  }

  @ParameterizedTest
  @MethodSource(SYSTEMS)
  <T extends Numeric<?>> void coloursFactoriseThePermutedMatrix(ElementType<T> type, Reference a) {
    Ilu0<T> ilu = sparse.ilu0(upload(type, a), COLOURS);
    Reference f = checkColours(type, ilu, a);
    assertSparse(ilu.lower(stream), lower(f), tolerance(type), "L");
    assertSparse(ilu.upper(stream), upper(f), tolerance(type), "U");
    Reference other = a.conjugated().withDiagonal(new ComplexValue(-3, 0));
    ilu.refactor(stream, upload(type, other));
    checkColours(type, ilu, other);
    for (int count : new int[] {2, 3, 100}) {
      checkColours(type, sparse.ilu0(upload(type, a), IluOptions.DEFAULT.multicolour(count)), a);
    }

    // IC(0) reads only the lower triangle.
    Ic0<T> ic = sparse.ic0(upload(type, a.withDiagonal(new ComplexValue(4, 0))), COLOURS);
    checkColours(type, ic, hermitian(a));
    ic.refactor(stream, upload(type, a.conjugated().withDiagonal(new ComplexValue(4, 0))));
    checkColours(type, ic, hermitian(a.conjugated()));
  }

  private <T extends Numeric<?>> Reference checkColours(
      ElementType<T> type, Factorisation<T> factors, Reference a) {
    Reference p = permutation(factors);
    Reference f = p.times(a).times(p.transposed()).ilu0(-1, null);
    Reference x = Reference.full(type, a.rows, 1, 1);
    checkApply(type, factors, p.transposed().times(lower(f).times(upper(f).times(p.times(x)))), x);
    return f;
  }

  private <T extends Numeric<?>> void checkApply(
      ElementType<T> type, Factorisation<T> factors, Reference right, Reference expected) {
    DeviceVector<T> r = strided(type, right);
    DeviceBuffer<T> z = vector(type, poison(right.rows, 1));
    stream.capture(() -> factors.apply(stream, r, z)).launch();
    assertDense(z, expected, tolerance(type), "in a graph");
    DeviceBuffer<T> both = vector(type, right);
    factors.apply(stream, both, both);
    assertDense(both, expected, tolerance(type), "in place");
  }

  @ParameterizedTest
  @MethodSource(SYSTEMS)
  <T extends Numeric<?>> void sweepsAreThoseOfJacobisMethod(ElementType<T> type, Reference stored) {
    // Large enough beside the diagonal for each sweep to show in single precision.
    Reference a =
        stored
            .times(new ComplexValue(stored.rows < 100 ? 6 : 1, 0))
            .withDiagonal(new ComplexValue(4, 0));
    Reference r = Reference.full(type, a.rows, 1, 1);
    for (int sweeps = 1; sweeps <= 3; sweeps++) {
      IluOptions options = IluOptions.DEFAULT.sweeps(sweeps);
      checkApply(type, sparse.ilu0(upload(type, a), options), r, swept(a, r, sweeps));
      checkApply(type, sparse.ic0(upload(type, a), options), r, swept(hermitian(a), r, sweeps));
    }
  }

  private static Reference swept(Reference a, Reference r, int sweeps) {
    Reference f = a.ilu0(-1, null);
    return jacobi(upper(f), jacobi(lower(f), r, sweeps), sweeps);
  }

  private static Reference jacobi(Reference t, Reference b, int sweeps) {
    Reference inverse =
        new Reference(
            t.rows, t.rows, (i, j) -> i == j ? Reference.over(Reference.ONE, t.get(i, i)) : null);
    Reference rest = t.where((i, j) -> i != j).times(new ComplexValue(-1, 0));
    Reference x = inverse.times(b);
    for (int sweep = 0; sweep < sweeps; sweep++) {
      x = inverse.times(b.plus(rest.times(x)));
    }
    return x;
  }

  @Test
  void aZeroPivotHasTheUsersRowNumberAndCanBeBoosted() {
    for (int row = 0; row < 9; row++) {
      int bad = row;
      Reference a =
          new Reference(
              9,
              9,
              (i, j) ->
                  Math.abs(i - j) > 1
                      ? null
                      : new ComplexValue(i == bad || j == bad ? 0 : i == j ? 4 : 1, 0));
      CsrMatrix<F64> matrix = upload(F64.TYPE, a);
      for (Runnable factorise :
          List.<Runnable>of(
              () -> sparse.ilu0(matrix, COLOURS), () -> sparse.ic0(matrix, COLOURS))) {
        assertThatExceptionOfType(ZeroPivotException.class)
            .isThrownBy(factorise::run)
            .returns((long) bad, ZeroPivotException::row);
      }
      Reference mended =
          a.plus(
              new Reference(9, 9, (i, j) -> i == bad && j == bad ? new ComplexValue(2, 0) : null));
      checkColours(F64.TYPE, sparse.ilu0(matrix, COLOURS.boost(new Boost(0, 2))), mended);
    }
  }

  @Test
  void aChainIsColouredCyclically() {
    CsrMatrix<F64> chain =
        upload(
            F64.TYPE,
            new Reference(
                8, 8, (i, j) -> Math.abs(i - j) > 1 ? null : new ComplexValue(i == j ? 4 : 1, 0)));
    assertThat(
            stream.download(
                sparse.ilu0(chain, IluOptions.DEFAULT.multicolour(3)).permutation(stream)))
        .containsExactly(0, 3, 6, 1, 4, 7, 2, 5);
  }

  @Test
  void refusesOptionsThatMeanNothing() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.of(1, 1, 1));
    assertThatIllegalArgumentException().isThrownBy(() -> IluOptions.DEFAULT.sweeps(0));
    assertThatIllegalArgumentException().isThrownBy(() -> IluOptions.DEFAULT.multicolour(1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.ic0(a, COLOURS.boost(new Boost(0, 1))));
  }
}
