package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.io.MatrixMarket;
import dev.culebra.testing.Plain;
import dev.culebra.testing.SharedFiles;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.logging.Logger;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class SparseDirectTest extends SparseTestBase {
  private <T extends Numeric<?>> CsrMatrix<T> stored(ElementType<T> type, Plain a) {
    Reference.Entries entries = (i, j) -> a.at(i, j).abs() == 0 ? null : a.at(i, j);
    return stream.upload(new Reference(a.rows(), a.cols(), entries).toCsr(type));
  }

  private CsrMatrix<F64> real(int order, double... byRows) {
    return stored(F64.TYPE, Plain.real(order, order, byRows));
  }

  private static boolean hasCudss() {
    return DEVICE_ID.startsWith("cuda") && NativeLibrary.CUDSS.available();
  }

  private <T extends Numeric<?>> Plain solved(
      SparseFactors<T> factors, ElementType<T> type, Plain b) {
    DeviceBuffer<T> x = b.on(stream, type);
    factors.solve(stream, x, x);
    return Plain.from(stream, x);
  }

  /** Its entries lie on a random permutation, and here and there besides. None leads its row. */
  private static Plain scattered(ElementType<?> type, int order, long seed) {
    Random random = new Random(seed);
    List<Integer> columns = new ArrayList<>(IntStream.range(0, order).boxed().toList());
    Collections.shuffle(columns, random);
    Plain dense = Plain.random(type, order, order, seed);
    double density = random.nextDouble(8.0 / order);
    return Plain.of(
        order,
        order,
        (i, j) ->
            columns.get(i).equals(j)
                ? new ComplexValue(0.75, 0)
                : random.nextDouble() < density ? dense.at(i, j) : Plain.ZERO);
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void solvesManySidesInAnyLayout(ElementType<T> type) {
    Plain.Layout layout = Plain.Layout.values()[0];
    for (int order : new int[] {1, 2, 9, 40, 77, 150, 260}) {
      Plain a = scattered(type, order, order);
      Plain b = Plain.random(type, order, 3, 2);
      layout = layout.next();
      DeviceMatrix<T> x = layout.next().allocate(stream, type, order, 3);
      try (SparseLu<T> lu = sparse.lu(stored(type, a.adjoint()).adjoint())) {
        lu.solve(stream, b.on(stream, type, layout), x);
      }
      Plain found = Plain.from(stream, x);
      // cuDSS's pivots are fixed in advance, so it keeps only to the promised backward error.
      double most = Math.max(8 * Plain.epsilon(type), hasCudss() ? 1e-12 : 0);
      assertThat(a.times(found).distanceTo(b)).isLessThan(most * a.norm() * found.norm());
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void theAnswerIsTheSameInAnyUnits(ElementType<T> type) {
    SparseLu<T> kept = sparse.lu(stored(type, Units.grid(9, 11, 4.5)));
    for (Units.Change change : Units.Change.values()) {
      Units system = Units.of(type, Units.grid(9, 11, 4.5), change, isSingle(type) ? 8 : 60, 1);
      CsrMatrix<T> a = stored(type, system.a());
      assertThat(system.errorOf(solved(sparse.lu(a), type, system.b())))
          .as(system.name())
          .isLessThan(tolerance(type));
      kept.refactor(stream, a);
      assertThat(system.errorOf(solved(kept, type, system.b())))
          .as(system.name())
          .isLessThan(tolerance(type));
      if (change.keepsSymmetry()) {
        assertThat(system.errorOf(solved(sparse.cholesky(a), type, system.b())))
            .as(system.name())
            .isLessThan(tolerance(type));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void choleskyTakesTheWholeOrEitherTriangle(ElementType<T> type) {
    Plain root = scattered(type, 90, 3);
    Plain a = root.times(root.adjoint()).plus(Plain.identity(90));
    Plain x = Plain.random(type, 90, 1, 4);
    for (int side = -1; side <= 1; side++) {
      int kept = side;
      Plain part = Plain.of(90, 90, (i, j) -> kept * (i - j) >= 0 ? a.at(i, j) : Plain.ZERO);
      SparseCholesky<T> factors = sparse.cholesky(stored(type, part.times(0.5)));
      assertThat(solved(factors, type, a.times(x).times(0.5)).distanceTo(x))
          .isLessThan(tolerance(type));
      factors.refactor(stream, stored(type, part));
      assertThat(solved(factors, type, a.times(x)).distanceTo(x)).isLessThan(tolerance(type));
      assertThat(factors.isOnHost()).isEqualTo(!hasCudss());
      CsrMatrix<T> other = stored(type, side == 0 ? part.plus(root.times(1e-3)) : part.adjoint());
      assertThrows(IllegalArgumentException.class, () -> factors.refactor(stream, other));
    }
  }

  /** At 2 and at 0, the first pivots that the order suggests cancel to nothing. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 1, 2, 2.0001, 3.9})
  void anIndefiniteMatrixPutsPivotsOff(double diagonal) {
    Plain a = Units.grid(16, 18, diagonal);
    Plain x = Plain.random(F64.TYPE, a.rows(), 1, 5);
    assertThat(solved(sparse.lu(stored(F64.TYPE, a)), F64.TYPE, a.times(x)).distanceTo(x))
        .isLessThan(1e-10);
  }

  @Test
  void aRefactoringChoosesNewPivots() {
    SparseLu<F64> lu = sparse.lu(real(2, 4, 1, 1, 4));
    Plain b = Plain.real(2, 1, 6, 10);
    lu.refactor(stream, real(2, 1e-200, 2, 5, 1e-200));
    assertThat(solved(lu, F64.TYPE, b).distanceTo(Plain.real(2, 1, 2, 3))).isLessThan(1e-14);

    assertThatThrownBy(() -> lu.refactor(stream, real(2, 1, 0, 1, 1)))
        .hasMessageContaining("pattern");
    assertThat(solved(lu, F64.TYPE, b).distanceTo(Plain.real(2, 1, 2, 3))).isLessThan(1e-14);

    assertThrows(ZeroPivotException.class, () -> lu.refactor(stream, real(2, 1, 2, 2, 4)));
    assertThatThrownBy(() -> solved(lu, F64.TYPE, b)).hasMessageContaining("refactoring failed");
    lu.refactor(stream, real(2, 4, 1, 4, 3));
    assertThat(solved(lu, F64.TYPE, b).distanceTo(Plain.real(2, 1, 1, 2))).isLessThan(1e-14);
    lu.close();
    assertThatThrownBy(() -> solved(lu, F64.TYPE, b)).hasMessageContaining("closed");
  }

  /** So small a pivot might be one that cuDSS has replaced. */
  @Test
  void theHostSaysOnceThatItTakesOver() {
    Simulator.assumeCuda();
    List<String> logged = new ArrayList<>();
    Logger logger = Logger.getLogger("dev.culebra");
    logger.setFilter(record -> !logged.add(record.getMessage()));
    try {
      CsrMatrix<F64> a = real(2, 1, 1, 1, 1 + 0x1p-40);
      SparseLu<F64> lu = sparse.lu(a);
      for (int round = 0; round < 2; round++) {
        Plain x = solved(lu, F64.TYPE, Plain.real(2, 1, 3, 3 + 0x1p-39));
        assertThat(x.distanceTo(Plain.real(2, 1, 1, 2))).isLessThan(1e-14);
        assertThat(lu.isOnHost()).isTrue();
        lu.refactor(stream, a);
      }
    } finally {
      logger.setFilter(null);
    }
    assertThat(logged).singleElement().asString().contains("host", "order 2");
  }

  @Test
  void aSingularMatrixNamesARow() {
    ZeroPivotException empty =
        assertThrows(ZeroPivotException.class, () -> sparse.lu(real(3, 1, 2, 3, 0, 0, 0, 4, 5, 7)));
    assertThat(empty.row()).isEqualTo(1);
    assertThat(empty.kind()).isEqualTo(ZeroPivotException.Kind.STRUCTURAL);
    assertThat(
            assertThrows(
                    ZeroPivotException.class, () -> sparse.lu(real(3, 1, 2, 3, 0, 0, 1, 0, 0, 2)))
                .row())
        .isIn(1L, 2L);
    assertThat(
            assertThrows(
                    ZeroPivotException.class,
                    () -> sparse.cholesky(real(3, 1, 0, 0, 0, 1, 2, 0, 2, 1)))
                .row())
        .isIn(1L, 2L);
  }

  /** Rounding leaves its last pivot tiny, and not zero. */
  @Test
  void aFloatingNetworkIsSingular() {
    Plain links = Units.grid(12, 13, 0);
    Plain weighted = Plain.of(156, 156, (i, j) -> links.at(i, j).times(1 + Math.sin(i + j) / 2));
    Plain sums = weighted.times(Plain.of(156, 1, (_, _) -> new ComplexValue(-1, 0)));
    CsrMatrix<F64> a = stored(F64.TYPE, weighted.plus(Plain.identity(156).scaledBy(sums)));
    assertThrows(ZeroPivotException.class, () -> sparse.lu(a));
    assertThrows(ZeroPivotException.class, () -> sparse.cholesky(a));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aFloatingPartOfANetworkIsNamed(int floating) {
    Plain links = Units.grid(5, 6, 0);
    Plain weighted =
        Plain.of(
            120,
            120,
            (i, j) ->
                links.at(i % 30, j % 30).times(i / 30 == j / 30 ? 1 + Math.sin(i + j) / 2 : 0));
    Plain sums =
        weighted.times(
            Plain.of(120, 1, (i, _) -> new ComplexValue(i / 30 == floating ? -1 : -2, 0)));
    CsrMatrix<F64> a = stored(F64.TYPE, weighted.plus(Plain.identity(120).scaledBy(sums)));
    assertThat(assertThrows(ZeroPivotException.class, () -> sparse.lu(a)).row() / 30)
        .isEqualTo(floating);
  }

  @Test
  void aMatrixThatIsNotDefiniteNamesARowAtFault() {
    Plain grid = Units.grid(14, 15, 9);
    Plain a =
        Plain.of(210, 210, (i, j) -> i * j == 61 * 62 ? new ComplexValue(20, 0) : grid.at(i, j));
    ZeroPivotException refusal =
        assertThrows(ZeroPivotException.class, () -> sparse.cholesky(stored(F64.TYPE, a)));
    assertThat(refusal.row()).isIn(61L, 62L);
  }

  /** Each side is scaled on its own, so that a tiny one keeps its digits beside a huge one. */
  @Test
  void sidesMayHaveAnySize() {
    SparseLu<F64> lu = sparse.lu(real(2, 3e150, 1e100, 0, 2e-50));
    DeviceMatrix<F64> x =
        stream.upload(new double[] {1e-200, 0, 0, 0, 3e300, 2e150}).asColumnMajor(2, 3);
    lu.solve(stream, x.column(1), x.column(1));
    lu.solve(stream, x.column(2), x.column(2));
    assertThat(stream.download(x.column(1))).containsExactly(0, 0);
    assertThat(stream.download(x.column(2))[0] / 1e150).isCloseTo(2.0 / 3, within(1e-14));

    lu.refactor(stream, real(2, 3e100, 1e-200, 0, 2e-200));
    stream.upload(new double[] {0, 2e-300}, x.column(0));
    lu.solve(stream, x.column(0), x.column(0));
    assertThat(stream.download(x.column(0))[1] / 1e-100).isCloseTo(1, within(1e-14));
  }

  @Test
  void factorsBelongToTheirScopeAndServeAnyStream() {
    Plain a = Units.grid(9, 11, 4.5);
    Plain x = Plain.random(F64.TYPE, 99, 1, 6);
    long before = device.pool().usage().usedBytes();
    SparseLu<F64> lu;
    try (Scope _ = stream.scope()) {
      lu = sparse.lu(stored(F64.TYPE, a));
      DeviceBuffer<F64> b = a.times(x).on(stream, F64.TYPE);
      try (DeviceStream other = device.newStream()) {
        lu.solve(other, b, b);
      }
      assertThat(Plain.from(stream, b).distanceTo(x)).isLessThan(1e-14);
      assertThat(lu.isOnHost()).isEqualTo(!hasCudss());
    }
    assertThatThrownBy(lu::nnz).hasMessageContaining("closed");
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }

  /** The simulator fills in the whole band. */
  @Test
  void factorsThatTheDeviceCannotHoldAreRefused() {
    Simulator.assumeCuda();
    int n = 300_000;
    int[] offsets = IntStream.rangeClosed(0, n).map(row -> row < n ? row : n + 1).toArray();
    int[] columns =
        IntStream.rangeClosed(0, n).map(at -> at == n - 1 ? 0 : Math.min(at, n - 1)).toArray();
    double[] values = DoubleStream.generate(() -> 1).limit(n + 1).toArray();
    CsrMatrix<F64> a = stream.upload(HostCsr.of(F64.TYPE, n, n, offsets, columns, values));
    assertThrows(FactorsTooLargeException.class, () -> sparse.lu(a));
  }

  @Test
  void badInputIsRefusedAndChangesNothing() {
    assertThatThrownBy(() -> sparse.lu(real(2, 1, 0, Double.NaN, 1)))
        .hasMessageContaining("not finite in row 1, column 0");
    assertThatThrownBy(() -> sparse.lu(stored(F64.TYPE, Plain.real(1, 2, 1, 1))))
        .hasMessageContaining("square");
    assertThatThrownBy(() -> sparse.cholesky(real(2, 4, 1, 2, 4)))
        .hasMessageContaining("Hermitian");
    SparseLu<F64> lu = sparse.lu(real(2, 1e-200, 0, 0, 1));
    DeviceBuffer<F64> x = stream.upload(new double[] {7, 8});
    assertThatThrownBy(() -> lu.solve(stream, stream.upload(new double[] {1, Double.NaN}), x))
        .hasMessageContaining("b is not finite");
    assertThatThrownBy(() -> lu.solve(stream, stream.upload(new double[] {1e200, 1}), x))
        .isInstanceOf(ArithmeticException.class);
    assertThrows(IllegalArgumentException.class, () -> lu.solve(stream, x.slice(0, 1), x));
    assertThat(stream.download(x)).containsExactly(7, 8);
  }

  @Test
  void anEmptyMatrixHasEmptyFactors() {
    SparseLu<F64> lu = sparse.lu(real(0));
    lu.solve(stream, stream.allocate(F64.TYPE, 0), stream.allocate(F64.TYPE, 0));
    assertThat(lu.nnz()).isZero();
  }

  /** In their own orders, the arrow would fill in wholly, and the grid to 27,000 entries. */
  @Test
  void theOrderKeepsTheFactorsSparse() {
    assumeFalse(Simulator.isChosen(), "the simulator orders nothing");
    Plain arrow =
        Plain.of(400, 400, (i, j) -> new ComplexValue(i.equals(j) ? 500 : i * j == 0 ? 1 : 0, 0));
    assertThat(sparse.cholesky(stored(F64.TYPE, arrow)).nnz()).isLessThan(2 * 400 + 10);
    assertThat(sparse.cholesky(stored(F64.TYPE, Units.grid(30, 30, 4))).nnz()).isLessThan(13_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1138_bus", "bcsstk13", "e05r0000", "memplus", "sherman5", "west0479"})
  void aRealMatrixIsSolvedToRounding(String name) throws IOException {
    assumeFalse(Simulator.isChosen(), "the simulator orders nothing");
    HostCsr<F64> a = MatrixMarket.read(SharedFiles.path("matrices/" + name + ".mtx.gz"), F64.TYPE);
    double[] b = new Random(1).doubles(a.rows()).toArray();
    DeviceBuffer<F64> solution = stream.upload(b);
    sparse.lu(stream.upload(a)).solve(stream, solution, solution);
    double[] x = stream.download(solution);
    for (int row = 0; row < b.length; row++) {
      double residual = b[row];
      double terms = b[row];
      for (int entry = a.rowOffsets()[row]; entry < a.rowOffsets()[row + 1]; entry++) {
        residual -= a.values()[entry] * x[a.columns()[entry]];
        terms += Math.abs(a.values()[entry] * x[a.columns()[entry]]);
      }
      assertThat(Math.abs(residual)).isLessThan(1e-12 * terms);
    }
  }
}
