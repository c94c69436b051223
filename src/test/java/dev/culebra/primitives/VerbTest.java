package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.ArrayLike;
import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.testing.DeviceTest;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of the formulas' verbs share. */
abstract class VerbTest extends DeviceTest {
  static final double NAN = Double.NaN;
  static final double INFINITY = Double.POSITIVE_INFINITY;

  final Random random = new Random(25);
  Primitives p;

  @BeforeEach
  final void findPrimitives() {
    p = stream.primitives();
  }

  final Expr<F64> doubles(double... values) {
    return Expr.of(stream.upload(values));
  }

  final Expr<I64> longs(long... values) {
    return Expr.of(stream.upload(values));
  }

  /** {@return whole numbers from -8 to 8, whose sums of products are exact in any type} */
  final double[] wholeNumbers(long... shape) {
    return random
        .ints(LongStream.of(shape).reduce(1, (a, b) -> a * b), -8, 9)
        .asDoubleStream()
        .toArray();
  }

  final double[] valuesOf(ArrayLike<? extends Ordered> formula) {
    try (DeviceArray<F64> stored = p.evaluate(Expr.of(formula).cast(F64.TYPE))) {
      return stream.download(stored);
    }
  }

  final void assertGives(ArrayLike<? extends Ordered> formula, double... expected) {
    assertNear(formula, 0, expected);
  }

  final void assertGives(Expr<?> formula, Table expected) {
    assertThat(formula.shape()).isEqualTo(expected.shape());
    assertGives(formula, LongStream.of(expected.values()).asDoubleStream().toArray());
  }

  final void assertNear(ArrayLike<? extends Ordered> formula, double error, double... expected) {
    assertArrayEquals(expected, valuesOf(formula), error);
  }

  final <T extends Ordered> List<String> planOf(Expr<T> formula) {
    try (DeviceArray<T> out = stream.allocateArray(formula.type(), formula.shape())) {
      return p.explain(formula.into(out)).lines().toList();
    }
  }
}
