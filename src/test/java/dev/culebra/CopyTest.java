package dev.culebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class CopyTest extends DeviceTest {
  static Stream<ElementType<?>> types() {
    return Stream.of(
        I8.TYPE, I16.TYPE, I32.TYPE, I64.TYPE, U8.TYPE, U16.TYPE, U32.TYPE, U64.TYPE, F16.TYPE,
        BF16.TYPE, F32.TYPE, F64.TYPE, C64.TYPE, C128.TYPE);
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return bytes;
  }

  private byte[] bytesOf(DeviceBuffer<?> buffer) {
    return stream.download(buffer.reinterpret(U8.TYPE));
  }

  @ParameterizedTest
  @MethodSource("types")
  <T extends Element> void stridedCopiesAndFillsTouchOnlyTheirElements(ElementType<T> type) {
    int width = type.byteSize();
    byte[] from = randomBytes(1000 * width);
    byte[] expected = randomBytes(1001 * width);
    DeviceBuffer<T> source = stream.upload(MemorySegment.ofArray(from), type);
    DeviceBuffer<T> target = stream.upload(MemorySegment.ofArray(expected), type);

    stream.copy(source.strided(999, 300, -3), target.strided(1, 300, 2));
    stream.fill(target.strided(700, 100, 3), 0.0);

    for (int i = 0; i < 300; i++) {
      System.arraycopy(from, (999 - 3 * i) * width, expected, (1 + 2 * i) * width, width);
    }
    for (int i = 0; i < 100; i++) {
      Arrays.fill(expected, (700 + 3 * i) * width, (701 + 3 * i) * width, (byte) 0);
    }
    assertThat(bytesOf(target)).isEqualTo(expected);
  }

  @Test
  void fillsRoundAsTheirTypesDo() {
    assertThat(stream.download(stream.scalar(F16.TYPE, 1.5))).containsExactly(0x3e00);
    assertThat(stream.download(stream.scalar(BF16.TYPE, -1.5))).containsExactly(0xbfc0);
    // Just past a tie, which rounding to float first would lose.
    assertThat(stream.download(stream.scalar(F16.TYPE, 1 + 0x1p-11 + 0x1p-40)))
        .containsExactly(0x3c01);
    assertThat(stream.download(stream.scalar(BF16.TYPE, 1 + 0x1p-8 + 0x1p-40)))
        .containsExactly(0x3f81);
    assertThat(stream.download(stream.scalar(BF16.TYPE, 1 + 0x1p-8))).containsExactly(0x3f80);
    assertThat(stream.getDouble(stream.scalar(F64.TYPE, -0.0))).isEqualTo(Double.valueOf(-0.0));
    assertThat(stream.getComplex(stream.scalar(C64.TYPE, 2.5))).isEqualTo(new ComplexValue(2.5, 0));
    assertThat(stream.getLong(stream.scalar(I8.TYPE, -3))).isEqualTo(-3);
    assertThat(stream.getLong(stream.scalar(U8.TYPE, 200))).isEqualTo(200);

    DeviceBuffer<U64> wide = stream.allocate(U64.TYPE, 2);
    stream.fill(wide, -1);
    assertThat(stream.getDouble(wide.element(1))).isEqualTo(0x1p64);
    stream.fill(wide, Long.MAX_VALUE);
    assertThat(stream.download(wide)).containsOnly(Long.MAX_VALUE);
    assertThatThrownBy(() -> stream.scalar(I8.TYPE, 200)).hasMessage("I8 cannot hold 200");
    assertThatThrownBy(() -> stream.scalar(I32.TYPE, 0.5)).hasMessage("I32 cannot hold 0.5");
  }

  @Test
  void matricesCopyBetweenLayouts() {
    int rows = 300;
    int cols = 7;
    int[] values = IntStream.range(0, rows * cols).toArray();
    DeviceBuffer<I32> padded = stream.zeros(I32.TYPE, 301L * cols);
    stream.copy(
        stream.upload(values).asRowMajor(rows, cols), padded.asColumnMajor(rows, cols, 301));

    int[] expected = new int[301 * cols];
    Arrays.stream(values).forEach(i -> expected[i / cols + 301 * (i % cols)] = i);
    assertThat(stream.download(padded)).isEqualTo(expected);

    stream.fill(padded, 0);
    stream.upload(values, padded.asColumnMajor(rows, cols, 301));
    assertThat(stream.download(padded)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2 << 20, (4 << 20) + 1, 110_000_001})
  void heapConfinedAndSharedMemoryMakeTheRoundTrip(int size) {
    byte[] bytes = randomBytes(size);
    try (Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      MemorySegment first = confined.allocate(size);
      MemorySegment second = shared.allocate(size + 1L).asSlice(1);
      stream.download(stream.upload(bytes), first);
      stream.download(stream.upload(first.asReadOnly(), I8.TYPE), second);
      assertThat(Arrays.mismatch(stream.download(stream.upload(second, I8.TYPE)), bytes))
          .isEqualTo(-1);
    }
  }

  @Test
  void aMappedFileIsASource(@TempDir Path folder) throws Exception {
    byte[] bytes = randomBytes(5000);
    try (Arena arena = Arena.ofConfined();
        FileChannel file = FileChannel.open(Files.write(folder.resolve("data"), bytes))) {
      MemorySegment mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, bytes.length, arena);
      DeviceBuffer<F64> buffer = stream.upload(mapped, F64.TYPE);
      assertThat(bytesOf(buffer)).isEqualTo(bytes);
      assertThatThrownBy(() -> stream.download(buffer, mapped)).hasMessage("target is read-only");
    }
  }

  @Test
  void wrongCopiesNameBothSides() {
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 4);
    assertThatThrownBy(() -> stream.upload(new double[3], x))
        .hasMessageContainingAll("24 bytes", "F64[4]");
    assertThatThrownBy(() -> stream.upload(new double[3], C128.TYPE))
        .hasMessageContaining("whole number");
    assertThatThrownBy(() -> stream.copy(x.slice(0, 1), x.slice(2, 2)))
        .hasMessageContainingAll("F64[1]", "F64[2]");
  }

  @Test
  void copiesCrossBetweenDevices() {
    try (Device twin = Device.open(DEVICE_ID);
        Device host = Device.open("host")) {
      DeviceStream onTwin = twin.newStream();
      DeviceStream onHost = host.newStream();
      DeviceBuffer<I32> a = stream.upload(new int[] {1, 2, 3});
      DeviceBuffer<I32> b = onTwin.zeros(I32.TYPE, 5);
      DeviceBuffer<I32> c = onHost.zeros(I32.TYPE, 5);
      DeviceBuffer<I32> d = stream.zeros(I32.TYPE, 5);

      GpuWork.stall(stream);
      stream.fill(a.element(0), 7);
      onTwin.copy(a.reversed(), b.strided(0, 3, 2));
      onTwin.copy(b, c);
      onHost.copy(c, d);

      assertThat(stream.download(d)).containsExactly(3, 0, 2, 0, 7);
      assertThatThrownBy(() -> stream.fill(b, 1))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("another Device");
    }
  }

  @Test
  void pinnedCopiesCompleteTheirFutures() {
    PinnedBuffer<I32> pinned = stream.allocatePinned(I32.TYPE, 6);
    pinned.segment().copyFrom(MemorySegment.ofArray(new int[] {1, 2, 3, 0, 0, 0}));
    DeviceBuffer<I32> x = stream.allocate(I32.TYPE, 3);

    GpuWork.stall(stream);
    CompletableFuture<Void> up = stream.copyAsync(pinned.slice(0, 3), x);
    int[] seen =
        stream
            .copyAsync(x, pinned.slice(3, 3))
            .thenApply(_ -> pinned.segment().toArray(JAVA_INT))
            .join();
    up.join();

    assertThat(seen).containsExactly(1, 2, 3, 1, 2, 3);
    pinned.close();
    assertThatThrownBy(() -> pinned.segment().get(JAVA_INT, 0))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aSourceMayBeFreedAsSoonAsTheCallReturns() {
    double[] values = {1, 2, 3};
    DeviceBuffer<F64> fromArena = stream.zeros(F64.TYPE, 3);
    DeviceBuffer<F64> fromPinned = stream.zeros(F64.TYPE, 3);
    for (byte junk : new byte[] {0, 9}) {
      try (Arena arena = Arena.ofConfined();
          PinnedBuffer<F64> pinned = stream.allocatePinned(F64.TYPE, 3)) {
        MemorySegment segment = arena.allocate(JAVA_DOUBLE, 3).fill(junk);
        pinned.segment().fill(junk);
        if (junk == 0) {
          pinned.segment().copyFrom(segment.copyFrom(MemorySegment.ofArray(values)));
          GpuWork.stall(stream);
          stream.upload(segment, fromArena);
          var _ = stream.copyAsync(pinned, fromPinned);
        }
      }
    }
    assertThat(stream.download(fromArena)).isEqualTo(values);
    assertThat(stream.download(fromPinned)).isEqualTo(values);
  }

  @Test
  void anInterruptNeitherBreaksACopyNorIsLost() throws Exception {
    byte[] bytes = randomBytes(20_000_000);
    Callable<Boolean> copy =
        () -> {
          GpuWork.stall(stream);
          Thread.currentThread().interrupt();
          byte[] back = stream.download(stream.upload(bytes));
          return Thread.interrupted() && Arrays.equals(back, bytes);
        };
    assertThat(copy.call()).isTrue();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      assertThat(threads.submit(copy).get()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @SuppressWarnings("MustBeClosedChecker") // another thread closes it
  void anArenaClosedDuringACopyIsAnException(boolean up) throws Exception {
    DeviceBuffer<I8> buffer = stream.zeros(I8.TYPE, 40_000_000);
    Arena arena = Arena.ofShared();
    MemorySegment segment = arena.allocate(buffer.byteSize());
    Thread closer = Thread.ofPlatform().unstarted(arena::close);
    assertThatThrownBy(
            () -> {
              for (int round = 0; ; round++) {
                if (round == 1) {
                  closer.start();
                }
                if (up) {
                  stream.upload(segment, buffer);
                } else {
                  stream.download(buffer, segment);
                }
              }
            })
        .isInstanceOf(IllegalStateException.class);
    // The JVM stops an access to a closing arena by interrupting its thread.
    Thread.interrupted();
    closer.join();
    assertThat(stream.download(stream.upload(new int[] {5}))).containsExactly(5);
  }

  @Test
  void offsetsPast2To32AreRight() {
    assumeLarge();
    long n = (1L << 32) + 5;
    DeviceBuffer<U8> x = stream.zeros(U8.TYPE, n);
    stream.fill(x.strided(n - 1, 3, -(1L << 31)), 7);
    assertThat(stream.download(x.slice(n - 2, 2))).containsExactly(0, 7);
    assertThat(stream.download(x.slice(3, 3))).containsExactly(0, 7, 0);
    assertThatThrownBy(() -> stream.download(x)).hasMessageContaining("do not fit in a Java array");
  }

  @Test
  void flightRecorderSeesAllocationsAndCopies(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("copy.jfr");
    try (Recording recording = new Recording()) {
      recording.start();
      stream.download(stream.upload(new long[3]));
      recording.dump(file);
    }
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    assertThat(events)
        .filteredOn(event -> event.getEventType().getName().startsWith("dev.culebra"))
        .extracting(event -> event.getEventType().getName() + " " + event.getLong("bytes"))
        .containsExactlyInAnyOrder(
            "dev.culebra.Allocation 24", "dev.culebra.Copy 24", "dev.culebra.Copy 24");
  }
}
