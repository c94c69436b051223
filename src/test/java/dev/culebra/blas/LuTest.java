package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.blas.Model.Form;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LuTest extends BlasTest {
  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void solvesAndInvertsInEveryLayout(ElementType<T> type) {
    int count = 3;
    for (int n : new int[] {0, 1, 2, 3, 5, 9, 33}) {
      for (Form form : Form.values()) {
        Form other = Form.values()[(form.ordinal() + n) % 4];
        try (Scope _ = stream.scope()) {
          Batch<DeviceMatrix<T>> a = batch(type, count, form, n, n, n % 2 == 0);
          List<Term[]> before = itemsOf(a);
          List<Term[]> adjoints = itemsOf(a.map(DeviceMatrix::adjoint));
          List<Term[]> transposes = itemsOf(a.map(DeviceMatrix::transposed));
          LuFactors<T> lu = blas.getrf(a);
          assertSolves(lu, before, batch(type, count, other, n, 2, false));
          assertSolves(lu.adjoint(), adjoints, batch(type, count, other, n, 1, true));
          assertSolves(lu.transposed(), transposes, batch(type, count, form, n, 5, true));

          Batch<DeviceMatrix<T>> inverses = batch(type, count, other, n, n, n % 3 == 0);
          blas.getri(lu, inverses);
          Term[] identity =
              IntStream.range(0, n * n)
                  .mapToObj(i -> i / n == i % n ? Term.ONE : Term.ZERO)
                  .toArray(Term[]::new);
          for (int item = 0; item < count; item++) {
            assertResidual(type, n, before.get(item), terms(inverses.get(item)), identity);
          }
        }
      }
    }
  }

  private <T extends Numeric<?>> Batch<DeviceMatrix<T>> batch(
      ElementType<T> type, int count, Form form, int rows, int cols, boolean listed) {
    int ld = Math.max(rows, cols) + 1;
    Batch<DeviceBuffer<T>> pieces =
        Batch.split(random(type, count * ld * ld, 31L * rows + cols), count);
    if (listed) {
      pieces = Batch.of(LongStream.range(0, count).mapToObj(pieces::get).toList().reversed());
    }
    return pieces.map(piece -> Model.dense(piece, form, rows, cols, ld));
  }

  private <T extends Numeric<?>> List<Term[]> itemsOf(Batch<DeviceMatrix<T>> batch) {
    return LongStream.range(0, batch.size()).mapToObj(i -> terms(batch.get(i))).toList();
  }

  private <T extends Numeric<?>> void assertSolves(
      LuFactors<T> lu, List<Term[]> a, Batch<DeviceMatrix<T>> b) {
    List<Term[]> before = itemsOf(b);
    blas.getrs(lu, b);
    for (int item = 0; item < a.size(); item++) {
      assertResidual(
          b.get(0).type(),
          (int) b.get(0).rows(),
          a.get(item),
          terms(b.get(item)),
          before.get(item));
    }
  }

  /** LU's error is bounded by norms, not element by element; a's elements are below 1. */
  private static void assertResidual(ElementType<?> type, int n, Term[] a, Term[] x, Term[] b) {
    double size = n * Arrays.stream(x).mapToDouble(Term::size).max().orElse(0);
    for (int i = 0; i < b.length; i++) {
      int cols = b.length / n;
      int row = i / cols;
      int col = i % cols;
      Term product = Term.sum(n, k -> a[row * n + k].times(x[k * cols + col]));
      assertClose(type, b[i], new Term(product.re(), product.im(), size));
    }
  }

  @Test
  void order512PassesOnAVirtualThread() throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads
          .submit(
              () -> {
                Batch<DeviceMatrix<F64>> a = batch(F64.TYPE, 2, Form.BY_ROWS, 512, 512, false);
                List<Term[]> before = itemsOf(a);
                assertSolves(
                    blas.getrf(a), before, batch(F64.TYPE, 2, Form.BY_COLUMNS, 512, 2, false));
              })
          .get();
    }
  }

  @Test
  void factorsAndPivotsAreLapacks() {
    DeviceBuffer<F64> a = doubles(1, 4, 2, 4);
    LuFactors<F64> lu = blas.getrf(Batch.repeat(a.asColumnMajor(2, 2), 1));
    assertThat(stream.download(a)).containsExactly(4, 0.25, 4, 1);
    assertThat(lu.pivots(0)).containsExactly(1, 1);
    lu.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.getrs(lu, Batch.repeat(doubles(1, 2).asColumnMajor(2, 1), 1)));
  }

  @Test
  void aSingularMatrixIsReportedByItsIndex() {
    double[] values = {1, 0, 0, 1, 1, 2, 2, 4, 2, 0, 0, 2, 0, 0, 0, 0};
    assertThatThrownBy(
            () -> blas.getrf(Batch.split(doubles(values), 4).map(m -> m.asRowMajor(2, 2))))
        .hasMessage("matrix 1 of the batch is singular: its pivot 1 is 0 (2 are singular in all)")
        .isInstanceOfSatisfying(
            SingularMatrixException.class, e -> assertThat(e.indices()).containsExactly(1, 3));

    DeviceBuffer<I32> info = stream.allocate(I32.TYPE, 4);
    LuFactors<F64> lu =
        blas.getrf(Batch.split(doubles(values), 4).map(m -> m.asRowMajor(2, 2)), info);
    DeviceBuffer<F64> b = doubles(1, 2, 3, 4, 5, 6, 7, 8);
    blas.getrs(lu, Batch.split(b, 4).map(column -> column.asColumnMajor(2, 1)));
    assertThat(stream.download(info)).containsExactly(0, 2, 0, 1);
    assertThat(stream.download(b.slice(4, 2))).containsExactly(2.5, 3);
  }

  @Test
  void anEmptyBatchIsLegal() {
    Batch<DeviceMatrix<F32>> none = Batch.of(List.of());
    long used = device.pool().usage().usedBytes();
    blas.getrs(blas.getrf(none), none);
    blas.gemm(1, none, none, 0, none);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
  }

  @Test
  void aScopeKeepsAViewOfTheFactors() {
    LuFactors<F64> kept;
    Batch<DeviceMatrix<F64>> a =
        Batch.of(List.of(stream.upload(new double[] {2}).asRowMajor(1, 1)));
    try (Scope scope = stream.scope()) {
      kept = scope.keep(stream.blas().getrf(a).transposed());
    }
    assertThat(kept.pivots(0)).containsExactly(0);
  }
}
