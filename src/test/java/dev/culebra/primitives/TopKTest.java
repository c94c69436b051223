package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceBuffer;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class TopKTest extends DeviceTest {
  static final List<Type<?>> TYPES = Type.ALL;
  private final SplittableRandom random = new SplittableRandom(5);

  private <T extends Ordered> void check(
      Type<T> type, int rows, int cols, int k, boolean descending) {
    long[] given = type.any(random, rows * cols);
    Comparator<Integer> ascending = (a, b) -> type.compare(given[a], given[b]);
    long[] places =
        IntStream.range(0, rows)
            .boxed()
            .flatMap(
                row ->
                    IntStream.range(row * cols, (row + 1) * cols)
                        .boxed()
                        .sorted(descending ? ascending.reversed() : ascending)
                        .limit(k))
            .mapToLong(i -> i)
            .toArray();
    DeviceBuffer<T> values = type.allocate(stream, rows * k);
    DeviceBuffer<I64> indices = stream.allocate(I64.TYPE, (long) rows * k);
    Expr<T> x = Expr.of(type.upload(stream, given).asArray(rows, cols));
    stream
        .primitives()
        .topK(
            x,
            k,
            descending ? Order.DESCENDING : Order.ASCENDING,
            values.asArray(rows, k),
            indices.asArray(rows, k));
    assertArrayEquals(LongStream.of(places).map(i -> i % cols).toArray(), stream.download(indices));
    assertArrayEquals(
        LongStream.of(places).map(i -> given[(int) i]).toArray(), type.download(stream, values));
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  <T extends Ordered> void everyType(Type<T> type) {
    check(type, 3, 500, 10, true);
    check(type, 3, 500, 32, false);
    check(type, 2, 5001, 50, true);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1",
    "2, 5, 0",
    "70, 5, 5",
    "1, 200001, 3",
    "3, 40000, 33",
    "2, 70000, 256",
    "1, 3000, 257",
    "3, 700, 700"
  })
  void everySize(int rows, int cols, int k) {
    check(Type.INT, rows, cols, k, true);
    check(Type.DOUBLE, rows, cols, k, false);
  }

  @Test
  void aRowHasOnlySoMany() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.primitives().topK(Expr.of(x), 4, Order.ASCENDING, x, x))
        .withMessageContaining("no top 4");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.primitives().topK(Expr.of(x), 1, Order.ASCENDING, x, x))
        .withMessageContaining("[1]");
  }
}
