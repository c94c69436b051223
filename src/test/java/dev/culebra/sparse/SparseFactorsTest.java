package dev.culebra.sparse;

import static dev.culebra.sparse.ZeroPivotException.Kind.NUMERICAL;
import static dev.culebra.sparse.ZeroPivotException.Kind.STRUCTURAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.eclipsesource.json.JsonObject;
import dev.culebra.C128;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket;
import dev.culebra.testing.SharedFiles;
import dev.culebra.testing.Simulator;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag(Simulator.TAG)
class SparseFactorsTest extends SparseTestBase {
  private static final String SYSTEMS = "dev.culebra.sparse.SparseTriangularTest#systems";

  @ParameterizedTest
  @MethodSource(SYSTEMS)
  <T extends Numeric<?>> void ilu0MatchesElimination(ElementType<T> type, Reference a) {
    Reference other = a.conjugated().withDiagonal(new ComplexValue(-3, 0));
    for (LevelPolicy policy : LevelPolicy.values()) {
      CsrMatrix<T> matrix = upload(type, a);
      Ilu0<T> ilu = sparse.ilu0(matrix, policy);
      assertSparse(matrix, a, 0, "the matrix itself");
      matrix.close();
      checkIlu(type, ilu, a.ilu0(-1, null));
      ilu.refactor(stream, upload(type, other));
      checkIlu(type, ilu, other.ilu0(-1, null));
    }
  }

  private <T extends Numeric<?>> void checkIlu(ElementType<T> type, Ilu0<T> ilu, Reference f) {
    Reference lower = f.where((i, j) -> j < i).withDiagonal(Reference.ONE);
    Reference upper = f.where((i, j) -> j >= i);
    assertSparse(ilu.lower(stream), lower, tolerance(type), "L");
    assertSparse(ilu.upper(stream), upper, tolerance(type), "U");
    checkApply(type, ilu, lower, upper);
  }

  private <T extends Numeric<?>> void checkApply(
      ElementType<T> type, Factorisation<T> factors, Reference lower, Reference upper) {
    Reference x = Reference.full(type, lower.rows, 1, 1);
    DeviceBuffer<T> r = vector(type, lower.times(upper.times(x)));
    DeviceBuffer<T> z = vector(type, poison(x.rows, 1));
    DeviceGraph graph = stream.capture(() -> factors.apply(stream, r, z));
    graph.launch();
    graph.launch();
    assertDense(z, x, tolerance(type), "in a graph");
    factors.apply(stream, r, r);
    assertDense(r, x, tolerance(type), "in place");
    Reference many = Reference.full(type, lower.rows, 3, 2);
    DeviceMatrix<T> sides = dense(type, lower.times(upper.times(many)), Layout.ROWS);
    factors.apply(stream, sides, sides);
    assertDense(sides, many, tolerance(type), "three sides");
  }

  @ParameterizedTest
  @MethodSource(SYSTEMS)
  <T extends Numeric<?>> void ic0MatchesElimination(ElementType<T> type, Reference a) {
    for (LevelPolicy policy : LevelPolicy.values()) {
      // The upper triangle is not the adjoint of the lower, and must be ignored.
      Reference first = a.withDiagonal(new ComplexValue(4, 0));
      Ic0<T> ic = sparse.ic0(upload(type, first), policy);
      checkIc(type, ic, first);
      Reference second = a.conjugated().withDiagonal(new ComplexValue(9, 0));
      ic.refactor(stream, upload(type, second));
      checkIc(type, ic, second);
    }
  }

  /** A is [[1, -i, 1], [i, 2, i], [1, -i, 2]], and L is [[1], [i, 1], [1, 0, 1]]. */
  @Test
  void ic0ConjugatesTheEarlierRow() {
    HostCsr<C128> a =
        HostCsr.of(
            C128.TYPE,
            3,
            3,
            new int[] {0, 1, 3, 6},
            new int[] {0, 0, 1, 0, 1, 2},
            new double[] {1, 0, 0, 1, 2, 0, 1, 0, 0, -1, 2, 0});
    assertThat(download(sparse.ic0(stream.upload(a)).lower(stream).values()))
        .containsExactly(new double[] {1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0}, within(1e-15));
  }

  /** The ILU(0) of a Hermitian matrix is L D L*, so its IC(0) is L times the root of D. */
  private <T extends Numeric<?>> void checkIc(ElementType<T> type, Ic0<T> ic, Reference a) {
    Reference f = a.where((i, j) -> j <= i).plus(a.where((i, j) -> j < i).adjoint()).ilu0(-1, null);
    Reference unit = f.where((i, j) -> j < i).withDiagonal(Reference.ONE);
    Reference lower =
        new Reference(
            a.rows,
            a.cols,
            (i, j) ->
                unit.has(i, j)
                    ? Reference.times(
                        unit.get(i, j), new ComplexValue(Math.sqrt(f.get(j, j).re()), 0))
                    : null);
    assertSparse(ic.lower(stream), lower, tolerance(type), "L");
    checkApply(type, ic, lower, lower.adjoint());
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void tellsZeroPivotsApart(ElementType<T> type) {
    Reference singular = Reference.of(3, 3, 1, 2, 0, 2, 4, 1, 0, 1, 5);
    CsrMatrix<T> gap = upload(type, singular.where((i, j) -> i + j < 4));
    CsrMatrix<T> zero = upload(type, singular);
    CsrMatrix<T> lastZero = upload(type, Reference.of(2, 2, 1, 2, 2, 4));
    CsrMatrix<T> indefinite = upload(type, Reference.of(3, 3, 1, 2, 0, 2, 3, 1, 0, 1, 5));
    CsrMatrix<T> nan = upload(type, Reference.of(2, 2, 1, 0, 0, Double.NaN));
    CsrMatrix<T> empty = upload(type, singular.where((_, _) -> false));
    long used = device.pool().usage().usedBytes();
    for (LevelPolicy policy : LevelPolicy.values()) {
      assertPivot(2, STRUCTURAL, () -> sparse.ilu0(gap, policy));
      assertPivot(2, STRUCTURAL, () -> sparse.ic0(gap, policy));
      assertPivot(0, STRUCTURAL, () -> sparse.ilu0(empty, policy));
      assertPivot(0, STRUCTURAL, () -> sparse.ic0(empty, policy));
      assertPivot(1, NUMERICAL, () -> sparse.ic0(indefinite, policy));
      for (CsrMatrix<T> a : Stream.of(zero, lastZero, nan).toList()) {
        assertPivot(1, NUMERICAL, () -> sparse.ilu0(a, policy));
        assertPivot(1, NUMERICAL, () -> sparse.ic0(a, policy));
      }
    }
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  private static void assertPivot(long row, ZeroPivotException.Kind kind, Runnable factorise) {
    assertThatExceptionOfType(ZeroPivotException.class)
        .isThrownBy(factorise::run)
        .withMessageContaining("row " + row)
        .returns(row, ZeroPivotException::row)
        .returns(kind, ZeroPivotException::kind);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void boostReplacesPivotsUpToTheTolerance(ElementType<T> type) {
    // Its pivots are 0, then exactly the tolerance, then one above it, and last 0 again.
    Reference a = Reference.of(4, 4, 0, 0, 1, 0, 2, 0.5, 1, 0, 1, 4, 9, 0, 0, 0, 1, 0);
    ComplexValue value = new ComplexValue(2, type.kind().isComplex() ? 2 : 0);
    for (LevelPolicy policy : LevelPolicy.values()) {
      Ilu0<T> ilu =
          sparse.ilu0(
              upload(type, a), IluOptions.DEFAULT.levels(policy).boost(new Boost(0.5, value)));
      checkIlu(type, ilu, a.ilu0(0.5, value));
      ilu.refactor(stream, upload(type, a.transposed()));
      checkIlu(type, ilu, a.transposed().ilu0(0.5, value));
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void boostNeedsAStoredDiagonal(ElementType<T> type) {
    Reference swap = Reference.of(2, 2, 0, 1, 1, 0);
    CsrMatrix<T> a = upload(type, swap.where((i, j) -> i != j));
    Boost boost = new Boost(0, 2);
    assertPivot(0, STRUCTURAL, () -> sparse.ilu0(a, boost));
    CsrMatrix<T> filled = sparse.add(1, a, 1, sparse.fromDiagonal(stream.zeros(type, 2)));
    checkIlu(type, sparse.ilu0(filled, boost), swap.ilu0(0, boost.value()));
  }

  @Test
  void refusesABoostThatCannotHelp() {
    CsrMatrix<F64> a = upload(F64.TYPE, Reference.of(1, 1, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.ilu0(a, new Boost(0, new ComplexValue(0, 1))));
    assertThatIllegalArgumentException().isThrownBy(() -> new Boost(0, 0));
  }

  @Test
  void recoversFromAFailedRefactoring() {
    Reference good = Reference.of(2, 2, 4, 1, 1, 3);
    Ilu0<F64> ilu = sparse.ilu0(upload(F64.TYPE, good));
    Ic0<F64> ic = sparse.ic0(upload(F64.TYPE, good));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 2);
    for (Factorisation<F64> factors : Stream.of(ilu, ic).toList()) {
      assertThatIllegalArgumentException()
          .isThrownBy(
              () -> factors.refactor(stream, upload(F64.TYPE, good.where((i, j) -> i == j))))
          .withMessageContaining("another pattern");
      factors.apply(stream, x, x);
      CsrMatrix<F64> singular = upload(F64.TYPE, Reference.of(2, 2, 0, 1, 1, 1));
      assertPivot(0, NUMERICAL, () -> factors.refactor(stream, singular));
      assertThatIllegalStateException().isThrownBy(() -> factors.apply(stream, x, x));
      factors.refactor(stream, upload(F64.TYPE, good));
    }
    checkIlu(F64.TYPE, ilu, good.ilu0(-1, null));
    checkIc(F64.TYPE, ic, good);
  }

  @TestFactory
  Stream<DynamicTest> meetsThePublishedFigures() {
    return SharedFiles.testsOf(
        "matrices",
        (file, expected) ->
            Stream.of("ilu0", "ic0")
                .filter(name -> expected.get(name) != null)
                .map(
                    name ->
                        dynamicTest(
                            name + " of " + file.getFileName(),
                            () ->
                                checkFigures(
                                    stream.upload(MatrixMarket.read(file)),
                                    name.equals("ilu0"),
                                    toleranceFor(file),
                                    expected.get(name).asObject())))
                .toList());
  }

  /** In 80-bit arithmetic bcsstk13's ILU(0) is itself 3e-9 from the figures, which used 64. */
  private static double toleranceFor(Path file) {
    return file.endsWith("bcsstk13.mtx.gz") ? 1e-8 : 1e-9;
  }

  private <T extends Numeric<?>> void checkFigures(
      CsrMatrix<T> a, boolean lu, double tolerance, JsonObject figures) {
    if (figures.get("zero_pivot_row") != null) {
      assertPivot(
          figures.get("zero_pivot_row").asLong(),
          ZeroPivotException.Kind.valueOf(figures.get("kind").asString().toUpperCase(Locale.ROOT)),
          lu ? () -> sparse.ilu0(a) : () -> sparse.ic0(a));
      return;
    }
    CsrMatrix<T> factors;
    if (lu) {
      Ilu0<T> ilu = sparse.ilu0(a);
      CsrMatrix<T> lower = ilu.lower(stream);
      CsrMatrix<T> strict = sparse.add(1, lower, -1, sparse.fromDiagonal(sparse.diagonal(lower)));
      factors = sparse.add(1, strict, 1, ilu.upper(stream));
    } else {
      factors = sparse.ic0(a).lower(stream);
    }
    HostCsr<T> onHeap = sparse.download(factors);
    double squares = 0;
    for (double part : onHeap.values()) {
      squares += part * part;
    }
    double[] diagonal = download(sparse.diagonal(factors));
    int width = a.type().kind().isComplex() ? 2 : 1;
    double sum = 0;
    for (int i = 0; i < diagonal.length; i += width) {
      sum += Math.hypot(diagonal[i], width == 2 ? diagonal[i + 1] : 0);
    }
    assertThat(Math.sqrt(squares))
        .isCloseTo(figures.get("frobenius").asDouble(), withinPercentage(100 * tolerance));
    assertThat(sum)
        .isCloseTo(figures.get("diag_abs_sum").asDouble(), withinPercentage(100 * tolerance));
  }
}
