package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.blas.Batch;
import dev.culebra.testing.Plain;
import dev.culebra.testing.Plain.Layout;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Problems that are very tall, very many or too large. */
class ShapesTest extends LinalgTest {
  /** What a vendor's routine takes whatever the size. */
  private static final long FIXED_BYTES = 96L << 20;

  private void withinMemory(long operandBytes, Runnable work) {
    device.pool().setLimit(device.pool().usage().usedBytes() + 5 * operandBytes + FIXED_BYTES);
    try {
      work.run();
    } finally {
      device.pool().setLimit(Long.MAX_VALUE);
    }
  }

  /** The columns are 1, (-1)^i and (-1)^(i / 2), times 1, 2 and 3, so they are orthogonal. */
  @Test
  void aTallMatrixNeedsAFewTimesItsOwnMemory() {
    int m = device.isGpu() ? 9_000_000 : 400_000;
    assumeWithinLimit(m);
    float[] columns = new float[3 * m];
    for (int i = 0; i < m; i++) {
      columns[i] = 1;
      columns[m + i] = i % 2 == 0 ? 2 : -2;
      columns[2 * m + i] = i % 4 < 2 ? 3 : -3;
    }
    DeviceMatrix<F32> a = stream.upload(columns).asColumnMajor(m, 3);
    DeviceBuffer<F32> b = stream.allocate(F32.TYPE, m);
    stream.blas().gemv(1, a, stream.upload(new float[] {5, 6, 7}), 0, b);
    DeviceBuffer<F32> out = stream.allocate(F32.TYPE, 3);
    DeviceMatrix<F32> u = stream.allocate(F32.TYPE, 3L * m).asColumnMajor(m, 3);
    DeviceMatrix<F32> v = stream.allocate(F32.TYPE, 9).asColumnMajor(3, 3);
    withinMemory(
        12L * m,
        () -> {
          assertThat(linalg.leastSquares(a, b, out)).isEqualTo(3);
          assertThat(stream.download(out)).containsExactly(new float[] {5, 6, 7}, within(5e-3f));
          linalg.svd(a, u, out, v);
          stream.blas().scal(1 / Math.sqrt(m), out);
          assertThat(stream.download(out)).containsExactly(new float[] {3, 2, 1}, within(1e-2f));
        });
  }

  /** A grid has at most 65,535 blocks along some axes, and vendors put a batch there. */
  @Test
  void aLongBatchIsDoneWhole() {
    int count = device.isGpu() ? 300_000 : 70_000;
    assumeWithinLimit(count);
    double[] matrices =
        IntStream.range(1, count + 1)
            .asDoubleStream()
            .flatMap(k -> DoubleStream.of(4 * k, 2 * k, 2 * k, 4 * k))
            .toArray();
    DeviceBuffer<F64> inputs = stream.upload(matrices);
    DeviceBuffer<F64> outputs = stream.allocate(F64.TYPE, 4L * count);
    DeviceArray<F64> a = inputs.asArray(count, 2, 2);
    DeviceArray<F64> values = stream.allocateArray(F64.TYPE, count, 2);
    DeviceArray<F64> out = outputs.asArray(count, 2, 2);
    withinMemory(32L * count + (64 << 20), () -> linalg.eigh(a, values, out));
    assertEach(values.at(1, 1), k -> 6 * k);
    linalg.cholesky(a, out);
    assertEach(out.at(2, 1).at(1, 1), k -> Math.sqrt(3 * k));
    Function<DeviceBuffer<F64>, Batch<DeviceMatrix<F64>>> batch =
        all -> Batch.split(all, count).map(item -> item.asRowMajor(2, 2));
    stream.blas().getri(stream.blas().getrf(batch.apply(inputs)), batch.apply(outputs));
    assertEach(out.at(2, 1).at(1, 1), k -> 1 / (3 * k));
  }

  private void assertEach(DeviceArray<F64> actual, DoubleUnaryOperator expected) {
    double[] got = stream.download(actual);
    assertThat(
            IntStream.range(0, got.length)
                .filter(i -> !(Math.abs(got[i] / expected.applyAsDouble(i + 1) - 1) < 1e-12))
                .findFirst())
        .isEmpty();
  }

  /** Each glue splits off the pair of eigenvalues at plus and minus itself. */
  @ParameterizedTest
  @ValueSource(doubles = {1e8, 1e12, 1e14, 1e16, 1e20, 1e21})
  void gluedWilkinsonMatricesHaveASpectrum(double glue) {
    Plain glued =
        Plain.of(
            105,
            105,
            (i, j) ->
                new ComplexValue(
                    i.equals(j)
                        ? Math.abs(i % 21 - 10)
                        : Math.abs(i - j) > 1 ? 0 : Math.max(i, j) % 21 == 0 ? glue : 1,
                    0));
    DeviceMatrix<F32> a = glued.on(stream, F32.TYPE, Layout.ROWS);
    DeviceBuffer<F32> values = stream.allocate(F32.TYPE, 105);
    float[] expected = new float[105];
    Arrays.fill(expected, 0, 4, (float) -glue);
    Arrays.fill(expected, 101, 105, (float) glue);
    linalg.eigh(a, values);
    assertThat(stream.download(values)).containsExactly(expected, within((float) (glue * 1e-5)));
    linalg.eigh(a, values, a);
    assertThat(stream.download(values)).containsExactly(expected, within((float) (glue * 1e-5)));
  }

  /** The matrix is never read, so the host gives it no pages. */
  @Test
  void anOrderWhoseWorkspaceCannotBeCountedIsRefused() {
    int n = 32_767;
    assumeTrue(!device.isGpu(), "the limit is LAPACK's");
    assumeTrue(device.pool().usage().freeBytes() > 5L * n * n, "needs 5 GiB");
    assumeWithinLimit((long) n * n);
    DeviceMatrix<F32> a = stream.allocate(F32.TYPE, (long) n * n).asColumnMajor(n, n);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> linalg.eigh(a, stream.allocate(F32.TYPE, n), a))
        .withMessageContaining("too large");
  }
}
