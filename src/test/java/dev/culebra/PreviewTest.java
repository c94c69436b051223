package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.DeviceTest;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PreviewTest extends DeviceTest {
  private String values(DeviceView<?> view) {
    String text = stream.preview(view);
    assertThat(text).startsWith(view + ": ");
    return text.substring(view.toString().length() + 2);
  }

  private <T extends Element> DeviceBuffer<T> of(ElementType<T> type, MemorySegment bytes) {
    DeviceBuffer<T> buffer = stream.allocate(type, bytes.byteSize() / type.byteSize());
    stream.upload(bytes, buffer);
    return buffer;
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
    assertThat(values(of(U64.TYPE, MemorySegment.ofArray(new long[] {-1}))))
        .isEqualTo("[18446744073709551615]");
    assertThat(values(of(F16.TYPE, MemorySegment.ofArray(new short[] {0x3e00}))))
        .isEqualTo("[1.5]");
    DeviceBuffer<C128> z = of(C128.TYPE, MemorySegment.ofArray(new double[] {1, 2, 3, -4}));
    assertThat(values(z.asRowMajor(1, 2).adjoint())).isEqualTo("[[1.0-2.0i], [3.0+4.0i]]");
  }
}
