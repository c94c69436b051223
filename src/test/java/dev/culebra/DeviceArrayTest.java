package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class DeviceArrayTest extends DeviceTest {
  private DeviceArray<I32> numbers(long... shape) {
    return stream
        .upload(IntStream.range(0, (int) LongStream.of(shape).reduce(1, (a, b) -> a * b)).toArray())
        .asArray(shape);
  }

  @Test
  void viewsChooseTheirElements() {
    DeviceArray<I32> a = numbers(2, 3, 4);
    assertThat(stream.download(a.at(0, 1).slice(-1, 3, 2, -2)))
        .containsExactly(15, 13, 19, 17, 23, 21);
    assertThat(stream.download(a.permute(2, 0, 1).at(0, 1))).containsExactly(1, 5, 9, 13, 17, 21);
    assertThat(stream.download(a.at(2, 0).at(1, 1).reshape(2, 1).broadcast(2, 2, 2)))
        .containsExactly(4, 4, 16, 16, 4, 4, 16, 16);
    assertThat(a.slice(2, 0, 2).reshape(3, 2, 2).strides()).containsExactly(8, 4, 1);
    assertThat(stream.download(a.slice(1, 3, 0))).isEmpty();
  }

  @Test
  void toAndFromVectorsAndMatrices() {
    DeviceArray<I32> a = numbers(2, 3, 4);
    DeviceMatrix<I32> matrix = a.at(1, 2).slice(1, 1, 2).permute(1, 0).asMatrix();
    assertThat(matrix.isRowMajor()).isFalse();
    assertThat(stream.download(matrix)).containsExactly(9, 21, 10, 22);
    assertThat(stream.download(matrix.asArray().at(0, 1).slice(0, 1, 2, -1).asVector()))
        .containsExactly(22, 10);
    assertThatIllegalStateException().isThrownBy(a.at(2, 0)::asMatrix);
    assertThatIllegalStateException().isThrownBy(a.slice(2, 0, 2)::asVector);
  }

  @Test
  void uploadFillAndCopyTouchOnlyTheirView() {
    DeviceArray<I32> a = numbers(2, 2, 3);
    stream.upload(new int[] {-1, -2, -3, -4}, a.slice(2, 0, 2).at(0, 0).permute(1, 0));
    stream.fill(a.slice(2, 0, 2, 2).at(0, 1), 50);
    assertThat(stream.download(a)).containsExactly(-1, -3, 2, -2, -4, 5, 50, 7, 50, 50, 10, 50);
    DeviceArray<C128> z =
        stream.upload(new double[] {1, 2, 3, 4, 5, 6, 7, 8}, C128.TYPE).asArray(2, 2);
    stream.copy(z.permute(1, 0), z);
    assertThat(stream.download(z)).containsExactly(1, 2, 5, 6, 3, 4, 7, 8);
  }

  @Test
  void whatNoViewCanBeIsRefused() {
    DeviceArray<I32> a = numbers(2, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.permute(1, 0).reshape(6))
        .withMessageContaining("copy it first");
    assertThatIllegalArgumentException().isThrownBy(() -> a.reshape(5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.reshape(1, 1, 1, 1, 1, 1, 1, 1, 6))
        .withMessageContaining("at most 8");
    assertThatIllegalArgumentException().isThrownBy(() -> a.reshape(1L << 32, 1L << 32, 6));
    assertThatIllegalArgumentException().isThrownBy(() -> a.permute(0, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> a.broadcast(4, 3));
    assertThatThrownBy(() -> a.slice(1, 1, 2, 2)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void aScopeKeepsAnArray() {
    DeviceArray<I32> kept;
    try (Scope scope = stream.scope()) {
      kept = scope.keep(numbers(1, 2));
    }
    assertThat(stream.download(kept)).containsExactly(0, 1);
  }
}
