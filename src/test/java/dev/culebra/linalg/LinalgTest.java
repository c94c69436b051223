package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.linalg.FactorisationException.Reason;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Plain;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What the tests of the factorisations share: LAPACK's kinds of matrix, and its ratios. */
abstract class LinalgTest extends DeviceTest {
  /** LAPACK's tests allow 30, with a unit of rounding that is half of ours. */
  private static final double THRESHOLD = 15;

  Linalg linalg;

  enum Kind {
    RANDOM,
    GRADED,
    RANK_DEFICIENT,
    ZERO,
    HUGE,
    TINY;

    Plain make(ElementType<?> type, int rows, int cols) {
      Plain random = Plain.random(type, rows, cols, 31L * rows + cols);
      double epsilon = Plain.epsilon(type);
      double far = epsilon > 1e-10 ? 0x1p80 : 0x1p700;
      return switch (this) {
        case RANDOM -> random;
        case GRADED ->
            Plain.of(
                rows,
                cols,
                (i, j) ->
                    random.at(i, j).times(Math.scalb(1.0, Math.getExponent(epsilon) * j / cols)));
        case RANK_DEFICIENT ->
            Plain.of(rows, cols, (i, j) -> random.at(i % ((rows + 1) / 2), j % ((cols + 1) / 2)));
        case ZERO -> random.times(0);
        case HUGE -> random.times(far);
        case TINY -> random.times(1 / far);
      };
    }
  }

  /** A class with the simulator's tag needs no solver library, which that lacks. */
  @BeforeEach
  void openLinalg() {
    if (!getClass().isAnnotationPresent(Tag.class)) {
      assumeNotSimulated();
    }
    linalg = stream.linalg();
  }

  /** {@return matrices of one shape, packed row by row} */
  <T extends Numeric<?>> DeviceArray<T> stack(ElementType<T> type, List<Plain> all) {
    int rows = all.getFirst().rows();
    int cols = all.getFirst().cols();
    return Plain.of(all.size() * rows, cols, (i, j) -> all.get(i / rows).at(i % rows, j))
        .on(stream, type)
        .asArray(all.size(), rows, cols);
  }

  /** {@return the matrices of a stack, in one download} */
  List<Plain> members(DeviceArray<?> stack) {
    long[] shape = stack.shape();
    int rows = (int) shape[shape.length - 2];
    int cols = (int) shape[shape.length - 1];
    ComplexValue[] all = read(stack).byRows();
    return several(
        all.length / rows / cols,
        k -> Plain.of(rows, cols, (i, j) -> all[(k * rows + i) * cols + j]));
  }

  static List<Plain> several(int count, IntFunction<Plain> member) {
    return IntStream.range(0, count).mapToObj(member).toList();
  }

  static List<ElementType<? extends Numeric<?>>> precisions() {
    return Plain.precisions();
  }

  Plain read(DeviceArray<?> view) {
    return Plain.from(stream, view);
  }

  /** {@return the lower triangle, with NaN wherever a Hermitian routine must not look} */
  static Plain lowerOnly(Plain a) {
    return Plain.of(
        a.rows(),
        a.cols(),
        (i, j) ->
            i > j
                ? a.at(i, j)
                : new ComplexValue(i < j ? Double.NaN : a.at(i, j).re(), Double.NaN));
  }

  static Plain definite(ElementType<?> type, int n, long seed) {
    Plain root = Plain.random(type, n, n, seed);
    return root.times(root.adjoint()).plus(Plain.identity(n));
  }

  /** Holds an error to a multiple of order times epsilon times scale. */
  static void assertNear(
      Object what, ElementType<?> type, Plain actual, Plain expected, double scale) {
    int order = Math.max(1, Math.max(actual.rows(), actual.cols()));
    assertThat(actual.distanceTo(expected))
        .as("%s, %d x %d", what, actual.rows(), actual.cols())
        .isLessThanOrEqualTo(THRESHOLD * order * Plain.epsilon(type) * scale);
  }

  static void assertOrthonormal(Object what, ElementType<?> type, Plain columns) {
    assertNear(
        what + ": orthogonality",
        type,
        columns.adjoint().times(columns),
        Plain.identity(columns.cols()),
        (double) columns.rows() / Math.max(1, columns.cols()));
  }

  static void assertTriangular(Plain a, boolean lower) {
    assertThat(
            Plain.of(
                    a.rows(), a.cols(), (i, j) -> (lower ? i < j : i > j) ? a.at(i, j) : Plain.ZERO)
                .norm())
        .isZero();
  }

  static void assertFails(Runnable call, Reason reason, long item, long index) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            FactorisationException.class,
            e ->
                assertThat(List.of(e.reason(), e.item(), e.index()))
                    .containsExactly(reason, item, index))
        .hasMessageContaining(Long.toString(index));
  }

  /** Returns the order of a matrix that many cases decompose. */
  static int order(int wanted) {
    return limited(wanted, 2000);
  }
}
