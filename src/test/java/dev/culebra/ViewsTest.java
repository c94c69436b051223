package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.internal.view.Checks;
import dev.culebra.testing.DeviceTest;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ViewsTest extends DeviceTest {
  private DeviceBuffer<I32> indices(int n) {
    return stream.upload(IntStream.range(0, n).toArray());
  }

  @Test
  void vectorViewsCompose() {
    DeviceBuffer<I32> x = indices(10);
    assertThat(stream.download(x.slice(2, 3))).containsExactly(2, 3, 4);
    assertThat(stream.download(x.strided(1, 3, 4))).containsExactly(1, 5, 9);
    assertThat(stream.download(x.strided(8, 3, -3))).containsExactly(8, 5, 2);
    assertThat(stream.download(x.reversed().slice(1, 2))).containsExactly(8, 7);
    assertThat(stream.download(x.reversed().strided(6, 3, -2))).containsExactly(3, 5, 7);
    assertThat(stream.getLong(x.reversed().element(3))).isEqualTo(6);
    assertThat(stream.download(x.slice(10, 0).reversed())).isEmpty();
  }

  @Test
  void matrixViewsCompose() {
    DeviceMatrix<I32> a = indices(12).asRowMajor(3, 4);
    assertThat(stream.download(a.row(1))).containsExactly(4, 5, 6, 7);
    assertThat(stream.download(a.column(2))).containsExactly(2, 6, 10);
    assertThat(stream.download(a.diagonal())).containsExactly(0, 5, 10);
    assertThat(stream.download(a.diagonal(2))).containsExactly(2, 7);
    assertThat(stream.download(a.diagonal(-1))).containsExactly(4, 9);
    assertThat(stream.download(a.submatrix(1, 1, 2, 2))).containsExactly(5, 6, 9, 10);
    assertThat(stream.download(a.transposed().submatrix(2, 0, 2, 3)))
        .containsExactly(2, 6, 10, 3, 7, 11);
    assertThat(stream.download(indices(7).asColumnMajor(2, 2, 5))).containsExactly(0, 5, 1, 6);
    assertThat(stream.download(a.submatrix(3, 0, 0, 4).column(1))).isEmpty();
  }

  @Test
  void conjugatedViewsReadAndWriteConjugates() {
    DeviceMatrix<C128> a =
        stream.upload(new double[] {1, 2, 3, 4, 5, 6, 7, 8}, C128.TYPE).asRowMajor(2, 2);
    assertThat(stream.download(a.adjoint())).containsExactly(1, -2, 5, -6, 3, -4, 7, -8);
    stream.copy(a.conjugated(), a);
    assertThat(stream.download(a)).containsExactly(1, -2, 3, -4, 5, -6, 7, -8);

    DeviceMatrix<C64> b = stream.zeros(C64.TYPE, 1).asRowMajor(1, 1);
    stream.fill(b.conjugated(), new ComplexValue(1, 2));
    assertThat(stream.download(b)).containsExactly(1, -2);
    stream.upload(new float[] {3, 4}, b.adjoint());
    assertThat(stream.download(b)).containsExactly(3, -4);
    assertThatThrownBy(() -> b.adjoint().row(0)).hasMessageContaining("conjugated");
  }

  @Test
  void viewsOutOfRangeThrowEvenWhereTheArithmeticOverflows() {
    DeviceBuffer<I32> x = indices(10);
    DeviceMatrix<I32> a = x.asRowMajor(2, 5);
    for (Runnable view :
        new Runnable[] {
          () -> x.slice(8, 3),
          () -> x.slice(-1, 1),
          () -> x.slice(1, Long.MAX_VALUE),
          () -> x.strided(0, -1, 1),
          () -> x.strided(10, 1, 1),
          () -> x.strided(0, 5, 1L << 62),
          () -> x.strided(9, 2, Long.MIN_VALUE),
          () -> x.strided(3, 3, -2),
          () -> x.element(10),
          () -> x.asRowMajor(3, 4),
          () -> x.asRowMajor(1L << 32, 1L << 32),
          () -> x.asColumnMajor(2, 5, 1L << 62),
          () -> a.submatrix(1, 0, 2, 1),
          () -> a.row(2),
          () -> a.column(-1),
          () -> a.diagonal(5),
          () -> a.diagonal(Long.MIN_VALUE)
        }) {
      assertThatThrownBy(view::run).isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> x.asRowMajor(2, 4)).hasMessageContaining("does not fill 10");
    assertThatThrownBy(() -> x.asRowMajor(2, 4, 3)).hasMessageContaining("leading dimension 3");
    assertThatThrownBy(() -> x.strided(0, 2, 0)).hasMessageContaining("step");
    assertThatThrownBy(() -> stream.allocate(F64.TYPE, 1L << 61))
        .hasMessageContaining("cannot have");
  }

  @Test
  void reinterpretingChecksSizeAndAlignment() {
    DeviceBuffer<F32> x = stream.upload(new float[] {1, -2, 3});
    assertThat(stream.download(x.reinterpret(U32.TYPE)))
        .containsExactly(0x3f800000, 0xc0000000, 0x40400000);
    assertThatThrownBy(() -> x.reinterpret(C64.TYPE)).hasMessageContaining("multiple of 8");
    assertThatThrownBy(() -> x.slice(1, 2).reinterpret(C64.TYPE))
        .hasMessageContaining("multiple of 8");
  }

  @Test
  void anAddressCannotBeReadOnTheHost() {
    DeviceBuffer<I32> x = indices(4);
    assertThat(x.slice(1, 2).address().address()).isEqualTo(x.address().address() + 4);
    assertThatThrownBy(() -> x.address().get(ValueLayout.JAVA_INT, 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void overlapIsExact() {
    Random random = new Random(1);
    DeviceBuffer<I32> x = indices(72);
    DeviceArray<?>[] views = new DeviceArray<?>[150];
    int[][] elements = new int[views.length][];
    for (int i = 0; i < views.length; i++) {
      DeviceArray<I32> view = randomView(x, random);
      views[i] = view;
      elements[i] = stream.download(view);
      Arrays.sort(elements[i]);
    }
    for (int i = 0; i < views.length; i++) {
      for (int j = 0; j < views.length; j++) {
        int[] other = elements[j];
        boolean shared =
            Arrays.stream(elements[i]).anyMatch(e -> Arrays.binarySearch(other, e) >= 0);
        assertThat(Checks.overlap(views[i], views[j]))
            .as("views %d and %d", i, j)
            .isEqualTo(shared);
      }
    }
  }

  private static DeviceArray<I32> randomView(DeviceBuffer<I32> x, Random random) {
    int rows = new int[] {6, 8, 9}[random.nextInt(3)];
    int cols = 72 / rows;
    DeviceMatrix<I32> whole =
        random.nextBoolean() ? x.asRowMajor(rows, cols) : x.asColumnMajor(rows, cols);
    int row = random.nextInt(rows);
    int col = random.nextInt(cols);
    DeviceMatrix<I32> part =
        whole.submatrix(row, col, 1 + random.nextInt(rows - row), 1 + random.nextInt(cols - col));
    return switch (random.nextInt(6)) {
      case 0 -> part.row(0);
      case 1 -> part.column(0).reversed();
      case 2 -> part.diagonal();
      case 3 -> x.slice(row, 0);
      default -> part;
    };
  }
}
