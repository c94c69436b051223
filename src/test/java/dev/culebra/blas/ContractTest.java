package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.element.Precision;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is the same on every back end, where the vendors' libraries differ or are silent. */
class ContractTest extends BlasTest {
  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void betaScalesTheOutputOfAnEmptyProduct(ElementType<T> type) {
    DeviceBuffer<T> none = stream.allocate(type, 0);
    DeviceMatrix<T> c = reals(type, 1, 2, 3, 4).asRowMajor(2, 2);
    DeviceBuffer<T> y = reals(type, 1, 2);
    blas.gemm(1, none.asRowMajor(2, 0), none.asRowMajor(0, 2), 2, c);
    blas.gemv(1, none.asRowMajor(2, 0), none, 2, y);
    assertThat(realsOf(c)).containsExactly(2, 4, 6, 8);
    assertThat(realsOf(y)).containsExactly(2, 4);
    blas.gemm(1, none.asRowMajor(2, 0), none.asRowMajor(0, 2), 0, c);
    blas.gemv(1, none.asRowMajor(2, 0), none, 0, y);
    assertThat(realsOf(c)).containsOnly(0);
    assertThat(realsOf(y)).containsOnly(0);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void aBetaOfZeroDoesNotReadTheOutput(ElementType<T> type) {
    DeviceMatrix<T> a = reals(type, 1, 2, 3, 4).asRowMajor(2, 2);
    DeviceBuffer<T> x = reals(type, 1, 1);
    for (Scalar<? super T> beta : List.<Scalar<? super T>>of(Scalar.of(0), stream.scalar(type))) {
      DeviceBuffer<T> y = reals(type, NAN, INFINITY);
      blas.gemv(Scalar.of(1), a, x, beta, y);
      assertThat(realsOf(y)).containsExactly(3, 7);
      DeviceMatrix<T> c = reals(type, NAN, INFINITY).asRowMajor(2, 1);
      blas.gemm(Scalar.of(1), a, x.asRowMajor(2, 1), beta, c);
      assertThat(realsOf(c)).containsExactly(3, 7);
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void reductionsTakeNegativeIncrements(ElementType<T> type) {
    DeviceVector<T> x = reals(type, 1, 2, 3, 4, 5).strided(2, 3, -1);
    assertThat(blas.nrm2(x)).isCloseTo(Math.sqrt(14), within(1e-6));
    assertThat(blas.asum(x)).isEqualTo(6);
    assertThat(blas.dotu(x, reals(type, 1, 10, 100)).re()).isEqualTo(123);
  }

  @Test
  void dotcConjugatesItsFirstOperand() {
    DeviceBuffer<C64> x = parts(C64.TYPE, 1, 2);
    DeviceBuffer<C64> y = parts(C64.TYPE, 3, 4);
    assertThat(blas.dotu(x, y)).isEqualTo(new ComplexValue(-5, 10));
    assertThat(blas.dotc(x, y)).isEqualTo(new ComplexValue(11, -2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void hostAndDeviceScalarsAlternate(boolean withRejectedCalls) {
    DeviceBuffer<F64> x = doubles(1, 2);
    DeviceBuffer<F64> y = doubles(3, 4);
    DeviceScalar<F64> d = stream.scalar(F64.TYPE);
    Runnable between =
        () -> {
          if (withRejectedCalls) {
            assertThatIllegalArgumentException().isThrownBy(() -> blas.axpy(d, x.slice(0, 1), y));
          }
        };
    blas.dot(x, y, d);
    between.run();
    blas.axpy(2, x, y);
    assertThat(stream.download(y)).containsExactly(5, 8);
    between.run();
    blas.axpy(d, x, y);
    assertThat(stream.download(y)).containsExactly(16, 30);
    between.run();
    assertThat(blas.dot(x, y)).isEqualTo(76);
    assertThat(stream.getDouble(d)).isEqualTo(11);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void indicesAreOfTheFirstExtremeInTheViewsOrder(ElementType<T> type) {
    SplittableRandom random = new SplittableRandom(1);
    int width = type.kind().isComplex() ? 2 : 1;
    DeviceBuffer<I64> found = stream.zeros(I64.TYPE, 2);
    for (int n : new int[] {0, 1, 2, 3, 5, 9, 33, 1025, 20_001}) {
      // Small integers, so that there are ties.
      DeviceBuffer<T> data =
          parts(type, random.ints(2L * n * width, -9, 10).asDoubleStream().toArray());
      for (int step : new int[] {1, 2, -1, -2}) {
        DeviceVector<T> x = data.strided(step > 0 || n == 0 ? 0 : 2L * n - 1, n, step);
        List<Double> sizes = Arrays.stream(terms(x)).map(Term::size).toList();
        long[] expected =
            n == 0
                ? new long[] {-1, -1}
                : new long[] {
                  sizes.indexOf(Collections.max(sizes)), sizes.indexOf(Collections.min(sizes))
                };
        blas.iamax(x, found.element(0));
        blas.iamin(x, found.element(1));
        assertThat(stream.download(found)).as("%s", x).containsExactly(expected);
        assertThat(new long[] {blas.iamax(x), blas.iamin(x)}).as("%s", x).containsExactly(expected);
      }
    }
    assertThat(blas.iamin(reals(type, INFINITY, INFINITY))).isZero();
    assertThat(blas.iamax(reals(type, 1, -INFINITY, INFINITY))).isEqualTo(1);
    assertThat(blas.iamax(reals(type, NAN, NAN, NAN))).isBetween(0L, 2L);
    assertThat(blas.iamin(reals(type, NAN, NAN, NAN))).isBetween(0L, 2L);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void normsNeitherOverflowNorVanish(
      ElementType<T> type) {
    int exponent = Precision.of(type).isSingle() ? 100 : 1000;
    DeviceBuffer<R> norms = stream.zeros(ElementType.realOf(type), 1);
    for (double unit : new double[] {Math.scalb(1.0, exponent), Math.scalb(1.0, -exponent)}) {
      DeviceBuffer<T> x = reals(type, 3 * unit, 0, -4 * unit);
      blas.nrm2(Batch.split(x, 1), norms);
      assertThat(blas.nrm2(x) / unit).isCloseTo(5, within(1e-5));
      assertThat(realsOf(norms)[0] / unit).isCloseTo(5, within(1e-5));
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void norDoThoseOfLongVectors(ElementType<T> type) {
    int exponent = Precision.of(type).isSingle() ? 100 : 1000;
    long root = 223;
    DeviceBuffer<T> x = stream.allocate(type, 2 * root * root);
    DeviceBuffer<R> norms = stream.zeros(ElementType.realOf(type), 2);
    for (double unit : new double[] {1, Math.scalb(1.0, exponent), Math.scalb(1.0, -exponent)}) {
      stream.fill(x.slice(0, root * root), 3 * unit);
      stream.fill(x.slice(root * root, root * root), 4 * unit);
      blas.nrm2(Batch.split(x, 2), norms);
      assertThat(blas.nrm2(x.reversed()) / unit).isCloseTo(5.0 * root, within(1e-2));
      assertThat(Arrays.stream(realsOf(norms)).map(norm -> norm / unit).toArray())
          .containsExactly(new double[] {3.0 * root, 4.0 * root}, within(1e-2));
    }
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void aBetaOfNegativeZeroReadsNoOutput(ElementType<T> type) {
    DeviceMatrix<T> a = reals(type, 1, 2, 3, 4).asRowMajor(2, 2);
    DeviceMatrix<T> first = reals(type, NAN, NAN, NAN, NAN).asRowMajor(2, 2);
    DeviceMatrix<T> second = reals(type, NAN, NAN, NAN, NAN).asRowMajor(2, 2);
    blas.gemm(1, a, a, -0.0, first);
    blas.gemm(Scalar.of(1), a, a, stream.scalar(type, -0.0), second);
    assertThat(realsOf(first)).containsExactly(7, 10, 15, 22);
    assertThat(realsOf(second)).containsExactly(7, 10, 15, 22);
    DeviceBuffer<T> y = reals(type, NAN, NAN);
    blas.gemv(1, a, a.row(0), -0.0, y);
    assertThat(realsOf(y)).containsExactly(5, 11);
  }

  @ParameterizedTest
  @MethodSource("precisions")
  <T extends Numeric<?>> void scalAlwaysMultiplies(ElementType<T> type) {
    DeviceBuffer<T> single = reals(type, NAN, INFINITY, 3);
    DeviceBuffer<T> batch = reals(type, NAN, INFINITY, 3);
    DeviceVector<T> strided = reals(type, 1, 1, INFINITY).strided(0, 2, 2);
    blas.scal(2, strided);
    blas.scal(2, single);
    blas.scal(2, Batch.split(batch, 1));
    assertThat(List.of(terms(strided)[1], terms(single)[1], terms(batch)[1]))
        .containsOnly(Term.of(INFINITY, 0));
    blas.scal(0, single);
    blas.scal(0, Batch.split(batch, 1));
    assertThat(realsOf(single)).containsExactly(NAN, NAN, 0);
    assertThat(realsOf(batch)).containsExactly(NAN, NAN, 0);
  }

  @Test
  void aCoefficientMayBeAnElementOfTheOutput() {
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, 1 << 20);
    stream.fill(x, 3.0);
    blas.scal(x.element(0), x);
    blas.scal(x.element(5), Batch.split(x, 1 << 10));
    assertThat(blas.asum(x)).isEqualTo(81 << 20);
  }

  @Test
  void elementwiseRoutinesTakeOneViewTwice() {
    DeviceBuffer<F64> x = doubles(1, 2);
    blas.axpy(2, x, x);
    blas.swap(x, x);
    blas.copy(x, x);
    blas.axpy(1, Batch.split(x, 2), Batch.split(x, 2));
    assertThat(stream.download(x)).containsExactly(6, 12);
  }

  @Test
  void matricesThatBlasCannotSeeAreRearrangedPanelByPanel() {
    int n = 260;
    int k = 4100;
    ElementType<C64> type = C64.TYPE;
    DeviceMatrix<C64> a = random(type, n * k, 1).asColumnMajor(n, k).conjugated();
    DeviceMatrix<C64> b = random(type, n * k, 2).asRowMajor(n, k).conjugated();
    DeviceMatrix<C64> c = random(type, n * n, 3).asColumnMajor(n, n);
    Term[] as = terms(a);
    Term[] bs = terms(b);
    Term[] before = terms(c);
    BiFunction<Integer, Integer, Term> product =
        (i, j) -> Term.sum(k, l -> as[i * k + l].times(bs[j * k + l]));
    DeviceMatrix<C64> d = stream.allocate(type, (long) n * n).asColumnMajor(n, n);
    blas.gemm(1, a, b.transposed(), 0, d);
    blas.syr2k(1, a, b, -1, Symmetric.of(c, Fill.UPPER));
    Term[] ds = terms(d);
    Term[] cs = terms(c);
    for (int i : new int[] {0, 255, 256, n - 1}) {
      for (int j : new int[] {i, 255, 256, n - 1}) {
        assertClose(type, ds[i * n + j], product.apply(i, j));
        Term old = before[i * n + j];
        assertClose(
            type,
            cs[i * n + j],
            i > j ? old : product.apply(i, j).plus(product.apply(j, i)).minus(old));
      }
    }
  }

  @Test
  void rowMajorOperandsNeedNoMemory() {
    DeviceMatrix<C128> a = random(C128.TYPE, 64, 1).asRowMajor(8, 8);
    DeviceMatrix<C128> b = random(C128.TYPE, 64, 2).asRowMajor(8, 8);
    DeviceMatrix<C128> c = random(C128.TYPE, 64, 3).asRowMajor(8, 8);
    long used = device.pool().usage().usedBytes();
    // A graph keeps every temporary, so any would show.
    try (DeviceGraph _ =
        stream.capture(
            () -> {
              blas.gemm(1, a.adjoint(), b.transposed(), 0, c);
              blas.gemv(1, a, b.row(0), 0, c.row(0));
              blas.hemm(Side.LEFT, 1, Hermitian.of(a, Fill.UPPER), b, 0, c);
              blas.her2k(1, a.adjoint(), b.adjoint(), 0, Hermitian.of(c, Fill.LOWER));
              blas.trsm(Side.RIGHT, 1, Triangular.of(a, Fill.LOWER, Diagonal.UNIT).adjoint(), c);
            })) {
      assertThat(device.pool().usage().usedBytes()).isEqualTo(used);
    }
  }

  @ParameterizedTest
  @EnumSource
  void packingFollowsBlasStorage(Model.Form form) {
    DeviceMatrix<C128> a = inForm(stream.zeros(C128.TYPE, 9), form, 3, 3);
    stream.upload(new double[] {1, 0, 2, 7, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0, 9, 0}, a);
    assertThat(realsOf(blas.pack(a, Fill.UPPER).storage())).containsExactly(1, 2, 5, 3, 6, 9);
    assertThat(realsOf(blas.pack(a, Fill.LOWER).storage())).containsExactly(1, 4, 7, 5, 8, 9);
    assertThat(terms(blas.pack(a, Fill.UPPER).storage())[1]).isEqualTo(Term.of(2, 7));
    assertThat(realsOf(blas.packBand(a, 1, 1).storage()))
        .containsExactly(0, 2, 6, 1, 5, 9, 4, 8, 0);
    assertThat(realsOf(blas.packBand(a.submatrix(0, 0, 2, 3), 0, 1).storage()))
        .containsExactly(0, 2, 6, 1, 5, 0);

    DeviceBuffer<C128> packed = parts(C128.TYPE, -1, 3, -2, 0, -3, 0, -4, 0, -5, 0, -6, 0);
    blas.unpack(PackedMatrix.rowMajor(packed, 3, Fill.UPPER), a);
    assertThat(realsOf(a)).containsExactly(-1, -2, -3, 4, -4, -5, 7, 8, -6);
    blas.unpack(PackedMatrix.columnMajor(packed, 3, Fill.LOWER), a);
    assertThat(realsOf(a)).containsExactly(-1, -2, -3, -2, -4, -5, -3, -5, -6);
    assertThat(terms(a)[0]).isEqualTo(Term.of(-1, 3));
  }
}
