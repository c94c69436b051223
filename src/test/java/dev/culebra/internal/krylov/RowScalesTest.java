package dev.culebra.internal.krylov;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.DeviceBuffer;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class RowScalesTest extends DeviceTest {
  @Test
  void measuresRowsOfAnyLength() {
    int[] offsets = {0, 0, 128, 133, 1400, 1500, 1536, 1792, 1792, 2047, 2400};
    int rows = offsets.length - 1;
    int cols = 1300;
    Random random = new Random(2);
    double[] x = random.ints(cols, -9, 9).asDoubleStream().toArray();
    double[] values = random.ints(offsets[rows], -99_999, 99_999).asDoubleStream().toArray();
    int[] columns = new int[values.length];
    double[] largest = new double[rows];
    double[] sums = new double[rows];
    for (int row = 0; row < rows; row++) {
      for (int at = offsets[row]; at < offsets[row + 1]; at++) {
        columns[at] = at - offsets[row];
        largest[row] = Math.max(largest[row], Math.abs(values[at]));
        sums[row] += Math.abs(values[at] * x[columns[at]]);
      }
    }
    CsrMatrix<F64> a = stream.upload(HostCsr.of(F64.TYPE, rows, cols, offsets, columns, values));
    DeviceBuffer<F64> sizes = stream.allocate(F64.TYPE, rows);
    DeviceBuffer<F64> terms = stream.allocate(F64.TYPE, rows);
    RowScales.measure(stream, a, stream.upload(x), sizes, terms);
    assertThat(stream.download(sizes)).containsExactly(largest);
    assertThat(stream.download(terms)).containsExactly(sums);
  }
}
