package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.internal.view.Shapes;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Each transfer on each kind of view, against the places that the view's definition gives. */
@Tag(Simulator.TAG)
class TransfersTest extends DeviceTest {
  static final List<ElementType<?>> TYPES =
      List.of(U8.TYPE, F16.TYPE, F32.TYPE, C64.TYPE, C128.TYPE);
  private static final int LENGTH = 24;

  private final Random random = new Random(5);

  /** Its elements, row by row, are at these places of a buffer. */
  private record View(
      String name,
      UnaryOperator<DeviceArray<?>> ofBuffer,
      boolean conjugates,
      List<Integer> places) {
    @SuppressWarnings("unchecked")
    <T extends Element> DeviceArray<T> of(DeviceBuffer<T> buffer) {
      return (DeviceArray<T>) ofBuffer.apply(buffer);
    }
  }

  private static View view(
      String name, Function<DeviceBuffer<?>, DeviceArray<?>> maker, Integer... places) {
    return new View(
        name,
        buffer -> maker.apply((DeviceBuffer<?>) buffer),
        name.equals("conjugated"),
        List.of(places));
  }

  private static final List<View> VIEWS =
      List.of(
          view("scalar", b -> b.element(5), 5),
          view("empty", b -> b.slice(3, 0)),
          view("slice", b -> b.slice(3, 6), 3, 4, 5, 6, 7, 8),
          view("strided", b -> b.strided(1, 6, 4), 1, 5, 9, 13, 17, 21),
          view("reversed", b -> b.slice(0, 6).reversed(), 5, 4, 3, 2, 1, 0),
          view("row-major", b -> b.slice(0, 6).asRowMajor(2, 3), 0, 1, 2, 3, 4, 5),
          view("column-major", b -> b.slice(0, 6).asColumnMajor(2, 3), 0, 2, 4, 1, 3, 5),
          view("block", b -> b.asRowMajor(4, 6).submatrix(1, 2, 2, 3), 8, 9, 10, 14, 15, 16),
          view("conjugated", b -> b.slice(2, 6).asRowMajor(2, 3).conjugated(), 2, 3, 4, 5, 6, 7),
          view(
              "permuted",
              b -> b.asArray(3, 4, 2).permute(2, 1, 0).slice(1, 3, 1),
              6,
              14,
              22,
              7,
              15,
              23));

  private byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] bytesOf(DeviceStream on, DeviceArray<?> view) {
    byte[] bytes = new byte[(int) view.count() * view.type().byteSize()];
    on.download(view, MemorySegment.ofArray(bytes));
    return bytes;
  }

  /** Moves between a buffer's bytes and a view's, and returns the target. */
  private static byte[] move(
      ElementType<?> type, View view, byte[] buffer, byte[] elements, boolean writes) {
    int width = type.byteSize();
    byte[] target = (writes ? buffer : elements).clone();
    for (int i = 0; i < view.places.size(); i++) {
      int to = (writes ? view.places.get(i) : i) * width;
      System.arraycopy(
          writes ? elements : buffer, (writes ? i : view.places.get(i)) * width, target, to, width);
      target[to + width - 1] ^= (byte) (view.conjugates && type.kind().isComplex() ? 0x80 : 0);
    }
    return target;
  }

  private static byte[] read(ElementType<?> type, View view, byte[] buffer) {
    return move(type, view, buffer, new byte[view.places.size() * type.byteSize()], false);
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  <T extends Element> void uploadsDownloadsAndFills(ElementType<T> type) {
    for (View view : VIEWS) {
      byte[] before = randomBytes(LENGTH * type.byteSize());
      DeviceBuffer<T> buffer = stream.upload(MemorySegment.ofArray(before), type);
      assertThat(bytesOf(stream, view.of(buffer)))
          .as(view.name)
          .isEqualTo(read(type, view, before));

      byte[] elements = randomBytes(view.places.size() * type.byteSize());
      stream.upload(MemorySegment.ofArray(elements), view.of(buffer));
      assertThat(bytesOf(stream, buffer))
          .as(view.name)
          .isEqualTo(move(type, view, before, elements, true));

      for (int value : new int[] {0, 3}) {
        byte[] one = bytesOf(stream, stream.scalar(type, value));
        IntStream.range(0, elements.length).forEach(i -> elements[i] = one[i % one.length]);
        stream.fill(view.of(buffer), value);
        assertThat(bytesOf(stream, buffer))
            .as(view.name)
            .isEqualTo(move(type, view, before, elements, true));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("TYPES")
  <T extends Element> void copiesWithinABufferAndBetweenBuffersAndDevices(ElementType<T> type) {
    try (Device host = Device.open("host");
        DeviceStream other = host.newStream()) {
      for (View from : VIEWS) {
        for (View to : VIEWS) {
          copy(type, stream, from, null, to);
          copy(type, stream, from, stream, to);
          copy(type, stream, from, other, to);
          copy(type, other, from, stream, to);
        }
      }
    }
  }

  /** With no receiver, both views are of one buffer. */
  private <T extends Element> void copy(
      ElementType<T> type, DeviceStream sender, View from, DeviceStream receiver, View to) {
    byte[] given = randomBytes(LENGTH * type.byteSize());
    byte[] before = receiver == null ? given : randomBytes(given.length);
    DeviceStream owner = receiver == null ? sender : receiver;
    try (DeviceBuffer<T> source = sender.upload(MemorySegment.ofArray(given), type);
        DeviceBuffer<T> target =
            receiver == null ? source : receiver.upload(MemorySegment.ofArray(before), type)) {
      if (Shapes.sameSqueezed(from.of(source).shape(), to.of(target).shape())) {
        stream.copy(from.of(source), to.of(target));
        assertThat(bytesOf(owner, target))
            .as(from.name + " to " + to.name)
            .isEqualTo(move(type, to, before, read(type, from, given), true));
      } else {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> stream.copy(from.of(source), to.of(target)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"64, 128", "67, 131", "3, 1000", "1000, 3"})
  void largeTransposes(int rows, int cols) {
    int[] given = random.ints(2L * rows * cols).toArray();
    DeviceArray<I32> turned = stream.allocateArray(I32.TYPE, 2, cols, rows);
    stream.copy(stream.upload(given).asArray(2, rows, cols).permute(0, 2, 1), turned);
    assertThat(stream.download(turned))
        .isEqualTo(
            IntStream.range(0, given.length)
                .map(
                    i -> given[i / (rows * cols) * rows * cols + i % rows * cols + i / rows % cols])
                .toArray());
  }

  @Test
  void aPackedArrayGivesABuffer() {
    DeviceArray<I32> array = stream.upload(new int[] {5, 4, 3, 2, 1, 0}).asArray(3, 2);
    stream.primitives().sort(array.slice(0, 1, 2).asBuffer());
    assertThat(stream.download(array)).containsExactly(5, 4, 0, 1, 2, 3);
    assertThatThrownBy(array.permute(1, 0)::asBuffer).hasMessageContaining("packed");
  }
}
