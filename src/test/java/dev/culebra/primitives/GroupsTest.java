package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U32;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class GroupsTest extends DeviceTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @CsvSource({
    "0, 2",
    "0, 100",
    "1, 2",
    "100000, 1",
    "100001, 6",
    "100000, 13",
    "70001, 1000",
    "5000, 200000"
  })
  void severalAggregatesSkipNegativeIndices(int rows, int groups) {
    int[] index = random.ints(rows, -2, groups).toArray();
    double[] given =
        random
            .ints(rows, -50, 50)
            .mapToDouble(i -> i == 7 && random.nextInt(300) == 0 ? Double.NaN : i / 4.0)
            .toArray();
    // The outputs are the inner columns of a table, so that a stray write shows.
    double[] expected = new double[(groups + 2) * 4];
    for (int group = 1; group <= groups; group++) {
      expected[4 * group + 2] = Double.POSITIVE_INFINITY;
      expected[4 * group + 3] = Double.NEGATIVE_INFINITY;
    }
    for (int row = 0; row < rows; row++) {
      if (index[row] >= 0 && index[row] < groups) {
        int at = 4 * (index[row] + 1);
        expected[at] += given[row];
        expected[at + 1]++;
        expected[at + 2] = Math.min(expected[at + 2], given[row]);
        expected[at + 3] = Math.max(expected[at + 3], given[row]);
      }
    }
    DeviceArray<F32> table = stream.zeros(F32.TYPE, expected.length).asArray(groups + 2, 4);
    DeviceArray<F32> out = table.slice(0, 1, groups);
    stream.fill(out, 9);
    Expr<F32> values = Expr.of(stream.upload(given), F32.TYPE);
    stream
        .primitives()
        .aggregateByIndex(
            Expr.of(stream.upload(index)),
            Aggregate.sum(values, out.at(1, 0)),
            Aggregate.count(out.at(1, 1)),
            Aggregate.min(values, out.at(1, 2)),
            Aggregate.max(values, out.at(1, 3)));
    float[] found = stream.download(table);
    assertArrayEquals(
        expected, IntStream.range(0, found.length).mapToDouble(i -> found[i]).toArray());
  }

  @ParameterizedTest
  @CsvSource({"1, 3, 2", "9000, 4, 3", "3000, 5, 700"})
  void rowsOfAMatrixByTheResultOfAReduction(int rows, int cols, int groups) {
    long[] given = random.longs((long) rows * cols).toArray();
    long[] sums = new long[groups * cols];
    long[] counts = new long[groups];
    for (int row = 0; row < rows; row++) {
      int group =
          Math.floorMod(Arrays.stream(given, row * cols, (row + 1) * cols).sum(), 1024) % groups;
      for (int col = 0; col < cols; col++) {
        sums[group * cols + col] += given[row * cols + col];
        counts[group] += col == 0 ? 1 : 0;
      }
    }
    Expr<I64> x = Expr.of(stream.upload(given).asRowMajor(rows, cols));
    DeviceArray<I64> out = stream.allocateArray(I64.TYPE, groups, cols);
    DeviceArray<I64> sizes = stream.allocateArray(I64.TYPE, groups, 1);
    stream
        .primitives()
        .aggregateByIndex(
            x.sumAlong(1).and(1023).remainder(groups),
            Aggregate.sum(x, out),
            Aggregate.count(sizes));
    assertArrayEquals(sums, stream.download(out));
    assertArrayEquals(counts, stream.download(sizes));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 100})
  void unsignedExtremesAndALongSumOfFloats(int groups) {
    DeviceBuffer<U32> most = stream.allocate(U32.TYPE, groups);
    Expr<U32> values = Expr.of(stream.upload(new int[] {1, -1, 5}, U32.TYPE));
    stream.primitives().aggregateByIndex(Expr.index(0, 3).div(3), Aggregate.max(values, most));
    assertThat(stream.download(most)).startsWith(-1, 0);
    DeviceBuffer<F32> sums = stream.allocate(F32.TYPE, groups);
    stream
        .primitives()
        .sumByIndex(Expr.index(0, 17 << 20).times(0), Expr.constant(F32.TYPE, 1), sums);
    assertThat(stream.download(sums)).startsWith(17_825_792, 0);
  }

  @Test
  void theValuesMustHaveARowForEachIndex() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.primitives().sumByIndex(Expr.index(0, 4), Expr.of(x), x))
        .withMessageContainingAll("4 elements", "[3]");
  }

  @Test
  void aHundredMillionGroups() {
    assumeLarge();
    long groups = 100_000_000;
    Expr<I64> row = Expr.index(0, 2 * groups + 1);
    DeviceBuffer<I64> sums = stream.allocate(I64.TYPE, groups);
    stream.primitives().sumByIndex(row.dividedBy(2), row, sums);
    Expr<I64> expected = Expr.index(0, groups).times(4).plus(1);
    assertThat(stream.primitives().count(Expr.of(sums).equalTo(expected))).isEqualTo(groups);
  }
}
