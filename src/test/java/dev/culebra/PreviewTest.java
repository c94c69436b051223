package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.DeviceTest;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreviewTest extends DeviceTest {
  private String values(DeviceArray<?> view) {
    String text = stream.preview(view);
    assertThat(text).startsWith(view + ": ");
    return text.substring(view.toString().length() + 2);
  }

  @Test
  void showsTheFirstElementsAlongEachAxis() {
    DeviceBuffer<I32> x = stream.upload(IntStream.range(0, 12).toArray());
    assertThat(values(x)).isEqualTo("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ...]");
    assertThat(values(x.strided(1, 3, 4))).isEqualTo("[1, 5, 9]");
    assertThat(values(x.slice(0, 0))).isEqualTo("[]");
    assertThat(values(x.element(7))).isEqualTo("7");
    assertThat(values(x.asColumnMajor(2, 6)))
        .isEqualTo("[[0, 2, 4, 6, 8, ...], [1, 3, 5, 7, 9, ...]]");
    assertThat(values(x.asArray(3, 2, 2))).isEqualTo("[[[0, 1], [2, 3]], [[4, 5], [6, 7]], ...]");
  }

  @Test
  void showsEachTypesOwnValue() {
    assertThat(values(stream.upload(new float[] {0.1f}))).isEqualTo("[0.1]");
    assertThat(values(stream.upload(new byte[] {-1}))).isEqualTo("[-1]");
    assertThat(values(stream.upload(MemorySegment.ofArray(new long[] {-1}), U64.TYPE)))
        .isEqualTo("[18446744073709551615]");
    assertThat(values(stream.upload(MemorySegment.ofArray(new short[] {0x3e00}), F16.TYPE)))
        .isEqualTo("[1.5]");
    DeviceBuffer<C128> z =
        stream.upload(MemorySegment.ofArray(new double[] {1, 2, 3, -4}), C128.TYPE);
    assertThat(values(z.asRowMajor(1, 2).adjoint())).isEqualTo("[[1.0-2.0i], [3.0+4.0i]]");
  }
}
