package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.blas.Batch;
import dev.culebra.blas.Blas;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Symmetric;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import dev.culebra.primitives.Segments;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Sparse;
import dev.culebra.sparse.SparseMatrix;
import dev.culebra.testing.DeviceTest;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A float stops growing at 2^24 times its terms, and drifts long before. No routine's sum may. */
class LongSumsTest extends DeviceTest {
  /** Under a limit, it still passes the longest sum that a vendor is given. */
  private static final int N = Math.max(limited(17 << 20), 17 << 15);

  /** Every addition of it rounds, and mostly the same way. */
  private static final float TERM = 19.99f;

  private static final double TOTAL = (double) TERM * N;

  private DeviceBuffer<F32> terms;
  private DeviceBuffer<F32> ones;

  @BeforeEach
  void fill() {
    terms = filled(N, TERM);
    ones = filled(N, 1);
  }

  private DeviceBuffer<F32> filled(long length, float value) {
    DeviceBuffer<F32> buffer = stream.allocate(F32.TYPE, length);
    stream.fill(buffer, value);
    return buffer;
  }

  private void assertClose(String what, DeviceArray<F32> found, double expected, double relative) {
    for (float value : stream.download(found)) {
      assertThat((double) value).as(what).isCloseTo(expected, within(relative * expected));
    }
  }

  /** Ours add in double. */
  private void assertExact(String what, DeviceArray<F32> found, double expected) {
    assertClose(what, found, expected, 2e-7);
  }

  /** A vendor's routine adds some thousands of terms in float. */
  private void assertAccurate(String what, DeviceArray<F32> found, double expected) {
    assertClose(what, found, expected, 1e-4);
  }

  @Test
  void inThePrimitives() {
    Primitives p = stream.primitives();
    DeviceBuffer<F32> out = stream.allocate(F32.TYPE, N);
    DeviceBuffer<I8> keys = stream.zeros(I8.TYPE, N);
    Segments whole = p.segments(stream.upload(new int[] {0, N}));
    p.sum(terms, out.element(0));
    p.transformReduce(terms, ones, Expr::times, 0, Expr::plus, out.element(1));
    p.segmentedReduce(terms, whole, 0, Expr::plus, out.slice(2, 1));
    assertExact("reductions", out.slice(0, 3), TOTAL);
    p.reduceByKey(keys, terms, Expr::plus, stream.allocate(I8.TYPE, N), out);
    assertExact("reduceByKey", out.element(0), TOTAL);
    p.inclusiveSum(terms, out);
    assertExact("inclusiveSum", out.element(N - 1), TOTAL);
    p.exclusiveScanByKey(keys, terms, 0, Expr::plus, out);
    assertExact("exclusiveScanByKey", out.element(N - 1), TOTAL - TERM);
    p.segmentedInclusiveScan(terms, whole, Expr::plus, out);
    assertExact("segmentedInclusiveScan", out.element(N - 1), TOTAL);
  }

  @Test
  void inLevel1() {
    Blas blas = stream.blas();
    DeviceBuffer<F32> out = stream.allocate(F32.TYPE, 2);
    blas.asum(terms, out.element(0));
    blas.dotu(terms.reversed(), ones, out.element(1));
    assertAccurate("asum and dot", out, TOTAL);
    blas.nrm2(terms, out.element(0));
    assertAccurate("nrm2", out.element(0), TERM * Math.sqrt(N));
    blas.dot(Batch.repeat(terms, 2), Batch.repeat(ones, 2), out);
    assertAccurate("batched dot", out, TOTAL);
    blas.nrm2(Batch.repeat(terms, 2), out);
    assertAccurate("batched nrm2", out, TERM * Math.sqrt(N));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void inProducts(boolean byRows) {
    Blas blas = stream.blas();
    DeviceMatrix<F32> a = byRows ? terms.asRowMajor(2, N / 2) : terms.asColumnMajor(2, N / 2);
    DeviceBuffer<F32> y = filled(2, 1e8f);
    blas.gemv(2, a, ones.slice(0, N / 2), 3, y);
    assertAccurate("gemv", y, TOTAL + 3e8);
    blas.gemv(
        2,
        Batch.repeat(a, 2),
        Batch.repeat(ones.slice(0, N / 2), 2),
        0,
        Batch.of(List.of(y, filled(2, 0))));
    assertAccurate("batched gemv", y, TOTAL);
    DeviceMatrix<F32> c = filled(4, Float.NaN).asRowMajor(2, 2);
    blas.gemm(2, a, ones.asRowMajor(N / 2, 2), 0, c);
    assertAccurate("gemm", c, TOTAL);
    blas.gemm(
        2,
        Batch.repeat(a, 2),
        Batch.repeat(ones.asColumnMajor(N / 2, 2), 2),
        0,
        Batch.of(List.of(c, filled(4, 0).asRowMajor(2, 2))));
    assertAccurate("batched gemm", c, TOTAL);
    blas.syrk(2, a, 1, Symmetric.of(c, Fill.LOWER));
    assertAccurate("syrk", c.column(0), TOTAL * TERM + TOTAL);
    assertAccurate("the other triangle", c.row(0).element(1), TOTAL);
  }

  @Test
  void inSparseRoutines() {
    Sparse sparse = stream.sparse();
    CsrMatrix<F32> row = sparse.fromDense(terms.asRowMajor(1, N));
    CsrMatrix<F32> column = sparse.copy(row.transposed());
    DeviceBuffer<F32> y = stream.allocate(F32.TYPE, 1);
    for (SparseMatrix<F32> a : List.of(row, column.transposed())) {
      sparse.spmv(1, a, ones, 0, y);
      assertExact("spmv", y, TOTAL);
      sparse.spmm(1, a, ones.asColumnMajor(N, 1), 1, y.asRowMajor(1, 1));
      assertExact("spmm", y, 2 * TOTAL);
    }
    assertExact("multiply", sparse.multiply(row, column).values(), TOTAL * TERM);
    DeviceBuffer<I32> zeros = stream.zeros(I32.TYPE, N);
    assertExact(
        "duplicates", sparse.matrix(new CooArrays<>(1, 1, zeros, zeros, terms)).values(), TOTAL);
  }
}
