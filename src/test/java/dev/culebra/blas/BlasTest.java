package dev.culebra.blas;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.element.Precision;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** A test with a stream's routines at hand, and data in any precision. */
abstract class BlasTest extends DeviceTest {
  static final double NAN = Double.NaN;
  static final double INFINITY = Double.POSITIVE_INFINITY;

  Blas blas;

  @BeforeEach
  final void takeRoutines() {
    blas = stream.blas();
  }

  static List<ElementType<? extends Numeric<?>>> precisions() {
    return List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);
  }

  final DeviceBuffer<F64> doubles(double... values) {
    return stream.upload(values);
  }

  /** A complex type takes two parts for each element. */
  final <T extends Numeric<?>> DeviceBuffer<T> parts(ElementType<T> type, double... parts) {
    if (!Precision.of(type).isSingle()) {
      return stream.upload(parts).reinterpret(type);
    }
    float[] singles = new float[parts.length];
    for (int i = 0; i < parts.length; i++) {
      singles[i] = (float) parts[i];
    }
    return stream.upload(singles).reinterpret(type);
  }

  final <T extends Numeric<?>> DeviceBuffer<T> reals(ElementType<T> type, double... values) {
    int width = partsOf(type);
    return parts(
        type,
        IntStream.range(0, width * values.length)
            .mapToDouble(i -> i % width == 0 ? values[i / width] : 0)
            .toArray());
  }

  final <T extends Numeric<?>> DeviceBuffer<T> random(ElementType<T> type, int length, long seed) {
    return parts(
        type, new SplittableRandom(seed).doubles((long) length * partsOf(type), -1, 1).toArray());
  }

  private static int partsOf(ElementType<?> type) {
    return type.kind().isComplex() ? 2 : 1;
  }

  /** {@return the elements, a matrix's row by row} */
  @SuppressWarnings("unchecked") // chosen by the precision
  final Term[] terms(DeviceArray<? extends Numeric<?>> view) {
    double[] parts;
    if (Precision.of(view.type()).isSingle()) {
      float[] singles = stream.download((DeviceArray<F32>) view);
      parts = IntStream.range(0, singles.length).mapToDouble(i -> singles[i]).toArray();
    } else {
      parts = stream.download((DeviceArray<F64>) view);
    }
    int width = partsOf(view.type());
    return IntStream.range(0, parts.length / width)
        .mapToObj(i -> Term.of(parts[width * i], width == 2 ? parts[2 * i + 1] : 0))
        .toArray(Term[]::new);
  }

  final double[] realsOf(DeviceArray<? extends Numeric<?>> view) {
    return Arrays.stream(terms(view)).mapToDouble(term -> term.re() + 0.0).toArray();
  }

  static void assertClose(ElementType<?> type, Term actual, Term expected) {
    double bound =
        16 * (Precision.of(type).isSingle() ? Math.ulp(1f) : Math.ulp(1.0)) * expected.size();
    if (!(Math.hypot(actual.re() - expected.re(), actual.im() - expected.im()) <= bound)) {
      throw new AssertionError(actual + " is not " + expected);
    }
  }

  /** {@return each of the four ways to see a buffer as a matrix} */
  static <T extends Numeric<?>> DeviceMatrix<T> inForm(
      DeviceBuffer<T> buffer, Model.Form form, int rows, int cols) {
    return Model.dense(buffer, form, rows, cols, Math.max(1, form.byRows() ? cols : rows));
  }
}
