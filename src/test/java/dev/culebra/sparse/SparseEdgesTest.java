package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.primitives.Expr;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs on which a vendor's routine, or the obvious formula, gives a wrong number. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SparseEdgesTest extends DeviceTest {
  private DeviceBuffer<F64> filled(int length, double value) {
    DeviceBuffer<F64> buffer = stream.allocate(F64.TYPE, length);
    stream.fill(buffer, value);
    return buffer;
  }

  @ParameterizedTest
  @ValueSource(ints = {18, 34, 100, 1000})
  void tridiagonalSystemsThatNeedPivotingAreSolved(int n) {
    double[] x = IntStream.rangeClosed(1, n).asDoubleStream().toArray();
    double[] b = IntStream.rangeClosed(1, n).mapToDouble(i -> i < n ? 3 * i : 2 * i - 1).toArray();
    DeviceBuffer<F64> single = stream.upload(b);
    stream.sparse().solveTridiagonal(filled(n - 1, 1), filled(n, 1), filled(n - 1, 1), single);
    assertThat(stream.download(single)).containsExactly(x, within(1e-8));

    // Beside a system that needs none: 4 on its diagonal adds 3 x to b.
    DeviceMatrix<F64> diagonals = filled(2 * n, 1).asRowMajor(n, 2);
    DeviceMatrix<F64> bands = filled(2 * n - 2, 1).asRowMajor(n - 1, 2);
    DeviceMatrix<F64> both = stream.allocate(F64.TYPE, 2L * n).asRowMajor(n, 2);
    stream.fill(diagonals.column(0), 4);
    stream.upload(
        IntStream.range(0, n).mapToDouble(i -> b[i] + 3 * x[i]).toArray(), both.column(0));
    stream.upload(b, both.column(1));
    stream
        .capture(() -> stream.sparse().solveTridiagonalBatched(bands, diagonals, bands, both))
        .launch();
    assertThat(stream.download(both.column(0))).containsExactly(x, within(1e-8));
    assertThat(stream.download(both.column(1))).containsExactly(x, within(1e-8));
  }

  @ParameterizedTest
  @CsvSource({"16.1, 161", "64.4, 644", "16.11, 162", "100, 1000"})
  void aPercentageThatIsAWholeCountDropsThatMany(double percentage, int dropped) {
    DeviceBuffer<F64> values =
        stream.upload(IntStream.rangeClosed(1, 1000).asDoubleStream().toArray());
    assertThat(
            stream.sparse().prune(values.asRowMajor(10, 100), Pruning.percentage(percentage)).nnz())
        .isEqualTo(1000 - dropped);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 70_000})
  void aRealFactorLeavesTheOtherPartOfAnInfinityAlone(int n) {
    DeviceBuffer<C128> x = stream.allocate(C128.TYPE, n);
    stream.fill(x, 1);
    CsrMatrix<C128> a = stream.sparse().fromDiagonal(x);
    DeviceBuffer<C128> y = stream.allocate(C128.TYPE, n);
    stream.fill(y, new ComplexValue(Double.POSITIVE_INFINITY, 1));
    stream.sparse().spmv(0, a, x, 2, y);
    stream.sparse().spmv(1, a, x, 1, y);
    stream.sparse().spmv(1, a.transposed(), x, 2, y);
    stream.sparse().spmm(1, a, x.asRowMajor(n, 1), 2, y.asRowMajor(n, 1));
    assertThat(stream.getComplex(y.element(n - 1)))
        .isEqualTo(new ComplexValue(Double.POSITIVE_INFINITY, 8));
  }

  @Test
  void aCoefficientMayBeAnElementOfTheOutput() {
    CsrMatrix<F64> a = stream.sparse().fromDiagonal(filled(2, 1));
    DeviceBuffer<F64> y = stream.upload(new double[] {2, 3});
    stream.sparse().spmv(y.element(1), a, filled(2, 10), y.element(0), y);
    assertThat(stream.download(y)).containsExactly(34, 36);
    stream.primitives().transform(y, y.element(0), Expr::minus, y);
    assertThat(stream.download(y)).containsExactly(0, 2);
  }

  @Test
  void aBadRowIndexSaysWhatThereAreTwoOf() {
    DeviceBuffer<I32> rows = stream.upload(new int[] {-1});
    assertThatThrownBy(
            () ->
                stream
                    .sparse()
                    .matrix(new CooArrays<>(2, 3, rows, stream.zeros(I32.TYPE, 1), filled(1, 1))))
        .hasMessage("rowIndices has -1 at position 0, but there are 2 rows, counted from 0");
  }

  @Test
  void optionsReachTheFactorisation() {
    CsrMatrix<F64> a = stream.sparse().fromDiagonal(filled(1, 0));
    IluOptions options = IluOptions.DEFAULT.boost(new Boost(0, 4)).levels(LevelPolicy.USE_LEVELS);
    assertThat(stream.download(stream.sparse().ilu0(a, options).upper(stream).values()))
        .containsExactly(4);
  }
}
