package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.testing.DeviceTest;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.provider.Arguments;

/** Moves references to the device, and compares what comes back. */
abstract class SparseTestBase extends DeviceTest {
  static final ComplexValue NAN = new ComplexValue(Double.NaN, Double.NaN);

  Sparse sparse;

  /** The ways in which a matrix can be seen. */
  enum View {
    PLAIN,
    TRANSPOSED,
    CONJUGATED,
    ADJOINT;

    Reference of(Reference a) {
      return switch (this) {
        case PLAIN -> a;
        case TRANSPOSED -> a.transposed();
        case CONJUGATED -> a.conjugated();
        case ADJOINT -> a.adjoint();
      };
    }

    <T extends Numeric<?>> SparseMatrix<T> of(SparseMatrix<T> a) {
      return switch (this) {
        case PLAIN -> a;
        case TRANSPOSED -> a.transposed();
        case CONJUGATED -> a.conjugated();
        case ADJOINT -> a.adjoint();
      };
    }
  }

  /** The ways in which a dense matrix can lie in memory. */
  enum Layout {
    COLUMNS,
    ROWS,
    INNER_COLUMNS,
    CONJUGATED_ROWS
  }

  @BeforeEach
  final void findRoutines() {
    sparse = stream.sparse();
  }

  static List<ElementType<? extends Numeric<?>>> types() {
    return List.of(F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);
  }

  static Stream<Arguments> matrices() {
    return types().stream()
        .flatMap(
            type ->
                Stream.of(
                    matrix("0 x 0", type, 0, 0, (_, _) -> true),
                    matrix("no rows", type, 0, 4, (_, _) -> true),
                    matrix("no columns", type, 3, 0, (_, _) -> true),
                    matrix("no entries", type, 3, 5, (_, _) -> false),
                    matrix("1 x 1", type, 1, 1, (_, _) -> true),
                    matrix("empty rows", type, 40, 23, (i, j) -> i % 3 == 1 && (i + j) % 4 != 0),
                    matrix("random", type, 67, 91, Reference.density(0.2, 1)),
                    matrix("a long row", type, 4, 5001, (i, j) -> i == 2 || j % 2500 == 0)));
  }

  static Arguments matrix(
      String name, ElementType<?> type, int rows, int cols, Reference.Positions stored) {
    return arguments(type, named(name, Reference.random(type, rows, cols, 7, stored)));
  }

  static boolean isSingle(ElementType<?> type) {
    return type == F32.TYPE || type == C64.TYPE;
  }

  /** How far a well-conditioned solve may be from the truth. */
  static double tolerance(ElementType<?> type) {
    return isSingle(type) ? 2e-4 : 1e-11;
  }

  private static MemorySegment segment(ElementType<?> type, double[] parts) {
    if (!isSingle(type)) {
      return MemorySegment.ofArray(parts);
    }
    float[] singles = new float[parts.length];
    for (int i = 0; i < parts.length; i++) {
      singles[i] = (float) parts[i];
    }
    return MemorySegment.ofArray(singles);
  }

  <T extends Numeric<?>> DeviceBuffer<T> buffer(ElementType<T> type, double[] parts) {
    return stream.upload(segment(type, parts), type);
  }

  <T extends Numeric<?>> DeviceBuffer<T> vector(ElementType<T> type, Reference column) {
    return buffer(type, column.denseParts(type));
  }

  /** A vector that runs backwards over every third element of its buffer. */
  <T extends Numeric<?>> DeviceVector<T> strided(ElementType<T> type, Reference column) {
    DeviceVector<T> view = stream.zeros(type, 3L * column.rows + 1).strided(1, column.rows, 3);
    stream.copy(vector(type, column), view.reversed());
    return view.reversed();
  }

  <T extends Numeric<?>> DeviceMatrix<T> dense(ElementType<T> type, Reference a, Layout layout) {
    DeviceBuffer<T> memory = stream.zeros(type, (a.rows + 2L) * (a.cols + 2));
    DeviceBuffer<T> exact = memory.slice(0, (long) a.rows * a.cols);
    DeviceMatrix<T> view =
        switch (layout) {
          case COLUMNS -> exact.asColumnMajor(a.rows, a.cols);
          case ROWS -> memory.asRowMajor(a.rows, a.cols, a.cols + 1);
          case INNER_COLUMNS ->
              memory.asColumnMajor(a.rows + 2, a.cols + 2).submatrix(1, 0, a.rows, a.cols);
          case CONJUGATED_ROWS -> exact.asRowMajor(a.rows, a.cols).conjugated();
        };
    stream.upload(segment(type, a.denseParts(type)), view);
    return view;
  }

  <T extends Numeric<?>> CsrMatrix<T> upload(ElementType<T> type, Reference a) {
    return stream.upload(a.toCsr(type));
  }

  static Reference poison(int rows, int cols) {
    return new Reference(rows, cols, (_, _) -> NAN);
  }

  double[] download(DeviceArray<?> view) {
    long count =
        view instanceof DeviceMatrix<?> m ? m.rows() * m.cols() : ((DeviceVector<?>) view).length();
    double[] parts = new double[(int) count * (view.type().kind().isComplex() ? 2 : 1)];
    if (isSingle(view.type())) {
      float[] singles = new float[parts.length];
      stream.download(view, MemorySegment.ofArray(singles));
      Arrays.setAll(parts, i -> singles[i]);
    } else {
      stream.download(view, MemorySegment.ofArray(parts));
    }
    return parts;
  }

  void assertDense(DeviceArray<?> actual, Reference expected, double tolerance, Object what) {
    assertArrayEquals(
        expected.denseParts(actual.type()), download(actual), tolerance, what::toString);
  }

  /** Compares the shape, the pattern and the values. */
  void assertSparse(SparseMatrix<?> actual, Reference expected, double tolerance, Object what) {
    HostCsr<?> got = sparse.download(actual);
    HostCsr<?> wanted = expected.toCsr(actual.type());
    assertThat(got).as("%s", what).hasToString(wanted.toString());
    assertArrayEquals(wanted.rowOffsets(), got.rowOffsets(), what::toString);
    assertArrayEquals(wanted.columns(), got.columns(), what::toString);
    assertArrayEquals(wanted.values(), got.values(), tolerance, what::toString);
  }
}
