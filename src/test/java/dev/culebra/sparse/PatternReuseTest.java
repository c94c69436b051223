package dev.culebra.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.testing.Simulator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Assembly and products that keep a pattern, and the memory that a product takes. */
@Tag(Simulator.TAG)
class PatternReuseTest extends SparseTestBase {
  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void assemblesAgainAndSkipsNegativeIndices(ElementType<T> type) {
    Random random = new Random(1);
    for (int count : new int[] {0, 1, 30, 3000}) {
      int[] rows = random.ints(count, -2, 11).toArray();
      int[] cols = random.ints(count, -1, 7).toArray();
      Reference first = Reference.full(type, count, 1, 2);
      Assembler<T> assembler =
          sparse.assembler(
              new CooArrays<>(
                  12, 7, stream.upload(rows), stream.upload(cols), vector(type, first)));
      assertSparse(assembler.matrix(), summed(rows, cols, first), 0, count);

      Reference second = Reference.full(type, count, 1, 3);
      DeviceVector<T> values = strided(type, second);
      DeviceGraph graph = stream.capture(() -> assembler.assemble(stream, values));
      graph.launch();
      graph.launch();
      assertSparse(assembler.matrix(), summed(rows, cols, second), 0, count + " again");
    }
  }

  private static Reference summed(int[] rows, int[] cols, Reference values) {
    return new Reference(
        12,
        7,
        (i, j) ->
            IntStream.range(0, rows.length)
                .filter(k -> rows[k] == i && cols[k] == j)
                .mapToObj(k -> values.get(k, 0))
                .reduce(Reference::plus)
                .orElse(null));
  }

  @Test
  void anAssemblerRefusesWhatDoesNotFit() {
    DeviceBuffer<I32> places = stream.upload(new int[] {0, 1});
    DeviceBuffer<F64> values = stream.upload(new double[] {1, 2});
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.assembler(new CooArrays<>(2, 1, places, places, values)))
        .withMessageContaining("columns has 1 at position 1");
    Assembler<F64> assembler = sparse.assembler(new CooArrays<>(2, 2, places, places, values));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assembler.assemble(stream, values.slice(0, 1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assembler.assemble(stream, assembler.matrix().values()));
    assembler.close();
    assertThatIllegalStateException().isThrownBy(() -> assembler.assemble(stream, values));
    assertThatIllegalStateException().isThrownBy(() -> sparse.download(assembler.matrix()));
  }

  @ParameterizedTest
  @MethodSource("matrices")
  <T extends Numeric<?>> void multipliesWithinALargerPattern(ElementType<T> type, Reference a) {
    Reference b = Reference.random(type, 19, a.cols, 4, Reference.density(0.1, 5));
    Reference product = a.times(b.adjoint());
    Reference room = product.plus(Reference.random(type, a.rows, 19, 6, Reference.density(0.2, 7)));
    CsrMatrix<T> c = upload(type, room.times(NAN));
    sparse.multiply(upload(type, a), upload(type, b).adjoint(), c);
    assertSparse(c, product.plus(room.times(Reference.ZERO)), 1e-30, "the product");
  }

  @Test
  void aPatternThatLacksAnEntryStaysAsItWas() {
    Reference a = Reference.of(2, 2, 1, 2, 3, 4);
    Reference narrow = a.where((i, j) -> j <= i);
    CsrMatrix<F64> full = upload(F64.TYPE, a);
    CsrMatrix<F64> c = upload(F64.TYPE, narrow);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sparse.multiply(full, full, c))
        .withMessageContaining("row 0");
    assertThatIllegalArgumentException().isThrownBy(() -> sparse.multiply(full, c, full));
    assertSparse(c, narrow, 0, "c");
    assertSparse(full, a, 0, "a");
  }

  /** A GPU treats a row by how many terms and how many entries it has. */
  @ParameterizedTest
  @MethodSource("types")
  <T extends Numeric<?>> void multipliesRowsOfEveryLength(ElementType<T> type) {
    Reference a = Reference.random(type, 28, 14, 1, (i, j) -> i < 14 ? j == i : j <= i - 14);
    Reference b = Reference.random(type, 14, 9001, 2, (i, j) -> j * 7919L % 9001 < (1 << i) + 1);
    CsrMatrix<T> left = upload(type, a);
    CsrMatrix<T> right = upload(type, b);
    Reference product = a.times(b);
    CsrMatrix<T> c = sparse.multiply(left, right);
    assertSparse(c, product, 1e-30, "new");
    stream.fill(c.values(), Double.NaN);
    sparse.multiply(left, right, c);
    assertSparse(c, product, 1e-30, "again");
  }

  @Test
  void aSmallProductOfManyTermsTakesLittleMemory() {
    assumeNotSimulated();
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      own.pool().setLimit(64 << 20);
      CsrMatrix<F64> x =
          s.upload(new Reference(1024, 128, (_, _) -> Reference.ONE).toCsr(F64.TYPE));
      assertThat(s.download(s.sparse().multiply(x.transposed(), x).values()))
          .hasSize(16_384)
          .containsOnly(1024);
    }
  }
}
