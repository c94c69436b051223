package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.Ordered;
import dev.culebra.Scope;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of the algorithms share. */
abstract class PrimitivesTest extends DeviceTest {
  static final List<Type<?>> ALL_TYPES = Type.ALL;
  static final List<Type<?>> INT_AND_DOUBLE = List.of(Type.INT, Type.DOUBLE);

  /** Around a warp, a block, the tiles of CUB's scans and sorts, and the host's chunks. */
  private static final int[] EDGES = {32, 256, 1024, 3072, 4096, 5376, 7680, 16384};

  final SplittableRandom random = new SplittableRandom(20240607);
  Primitives p;

  @BeforeAll
  static void compileOnAllCores() throws Exception {
    CompileAhead.once();
  }

  @BeforeEach
  final void findPrimitives() {
    p = stream.primitives();
  }

  final void forEachSize(IntConsumer test) {
    IntStream edges = Arrays.stream(EDGES).flatMap(edge -> IntStream.of(edge - 1, edge, edge + 1));
    IntStream others =
        isLarge() ? IntStream.of(0, 1, 2, 70_001, 10_000_000) : IntStream.of(0, 1, 2, 70_001);
    for (int n : IntStream.concat(edges, others).sorted().toArray()) {
      try (Scope _ = stream.scope()) {
        test.accept(n);
      } catch (AssertionError e) {
        throw new AssertionError("with " + n + " elements: " + e.getMessage(), e);
      }
    }
  }

  final <T extends Ordered> void assertHolds(DeviceVector<T> actual, long... expected) {
    assertArrayEquals(expected, new Type<>(actual.type()).download(stream, actual));
  }

  /** Asserts a count and that many elements, and that the zeros after them are still there. */
  final <T extends Ordered> void assertStartsWith(
      DeviceBuffer<T> actual, long count, long[] expected) {
    assertThat(count).isEqualTo(expected.length);
    assertHolds(actual, Arrays.copyOf(expected, (int) actual.length()));
  }

  static long[] generate(int n, IntToLongFunction element) {
    return IntStream.range(0, n).mapToLong(element).toArray();
  }

  static long[] where(long[] values, IntPredicate index) {
    return IntStream.range(0, values.length).filter(index).mapToLong(i -> values[i]).toArray();
  }

  static boolean startsRun(long[] keys, int i) {
    return i == 0 || keys[i] != keys[i - 1];
  }

  /** {@return the offsets of segments that are empty, short and long} */
  final long[] offsets(int n) {
    LongStream.Builder offsets = LongStream.builder().add(0).add(0);
    for (int end = 0; end < n; ) {
      end = Math.min(n, end + random.nextInt(random.nextInt(500) == 0 ? 40_000 : 9));
      offsets.add(end);
    }
    return offsets.add(n).build().toArray();
  }

  /**
   * Associative, not commutative, and with a constant: the latest element above 5, or else the
   * first.
   */
  static <T extends Ordered> Expr<T> latestLarge(Expr<T> a, Expr<T> b) {
    return b.greaterThan(5).select(b, a);
  }

  static LongBinaryOperator latestLarge(Type<?> type) {
    return (a, b) -> type.less(type.of(5), b) ? b : a;
  }

  /** A comparator with many ties that, for floats, says nothing about NaN. */
  static <T extends Ordered> Condition largerFirst(Expr<T> a, Expr<T> b) {
    return a.max(10).greaterThan(b.max(10));
  }
}
