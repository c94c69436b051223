package dev.culebra.io;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.ffi.dlpack.DLManagedTensorVersioned;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.ForeignStream;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tensors are read and written at the offsets of DLPack's ABI, not through the bindings. */
@Tag(Simulator.TAG)
class DlPackTest extends DeviceTest {
  private static final long MAJOR = 0;
  private static final long DELETER = 16;
  private static final long FLAGS = 24;
  private static final long DATA = 32;
  private static final long DEVICE_TYPE = 40;
  private static final long DEVICE_INDEX = 44;
  private static final long RANK = 48;
  private static final long CODE = 52;
  private static final long BITS = 53;
  private static final long LANES = 54;
  private static final long SHAPE = 56;
  private static final long STRIDES = 64;
  private static final long BYTE_OFFSET = 72;

  private final Arena arena = Arena.ofAuto();
  private final AtomicInteger deleted = new AtomicInteger();

  private int deviceType() {
    return !device.isGpu() ? 1 : device.properties().architecture().startsWith("sm_") ? 2 : 10;
  }

  /** Another library's tensor of ints, in memory that we lend it. */
  private MemorySegment foreign(
      DeviceBuffer<I32> memory, long first, long[] shape, long[] strides) {
    MemorySegment tensor = arena.allocate(80, 8);
    tensor.set(JAVA_INT, MAJOR, 1);
    tensor.set(
        ADDRESS,
        DELETER,
        DLManagedTensorVersioned.deleter.allocate(
            self -> deleted.addAndGet(self.address() == tensor.address() ? 1 : 1000), arena));
    tensor.set(ADDRESS, DATA, memory.address());
    tensor.set(JAVA_INT, DEVICE_TYPE, deviceType());
    tensor.set(
        JAVA_INT, DEVICE_INDEX, device.isGpu() ? Integer.parseInt(DEVICE_ID.split(":", -1)[1]) : 0);
    tensor.set(JAVA_INT, RANK, shape.length);
    tensor.set(JAVA_BYTE, BITS, (byte) 32);
    tensor.set(JAVA_SHORT, LANES, (short) 1);
    tensor.set(ADDRESS, SHAPE, longs(shape));
    tensor.set(ADDRESS, STRIDES, longs(strides));
    tensor.set(JAVA_LONG, BYTE_OFFSET, 4 * first);
    return tensor;
  }

  private MemorySegment twoByThree() {
    return foreign(counting(6), 0, new long[] {2, 3}, new long[] {3, 1});
  }

  private DeviceBuffer<I32> counting(int length) {
    return stream.upload(IntStream.range(0, length).toArray());
  }

  private MemorySegment longs(long... values) {
    return arena.allocateFrom(JAVA_LONG, values);
  }

  private static long[] axes(MemorySegment tensor, long field) {
    return tensor
        .get(ADDRESS, field)
        .reinterpret(8L * tensor.get(JAVA_INT, RANK))
        .toArray(JAVA_LONG);
  }

  private static void delete(MemorySegment tensor) {
    DLManagedTensorVersioned.deleter.invoke(tensor.get(ADDRESS, DELETER), tensor);
  }

  @Test
  void anExportDescribesTheViewFromItsFirstElement() {
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 24);
    MemorySegment tensor =
        DlPack.export(stream, x.asArray(4, 6).slice(0, 3, 2, -2).slice(1, 1, 3).permute(1, 0));

    assertThat(tensor.get(JAVA_INT, MAJOR)).isEqualTo(1);
    assertThat(tensor.get(JAVA_LONG, FLAGS)).isZero();
    assertThat(tensor.get(JAVA_LONG, DATA)).isEqualTo(x.address().address() + 8 * 19);
    assertThat(tensor.get(JAVA_LONG, BYTE_OFFSET)).isZero();
    assertThat(tensor.get(JAVA_INT, DEVICE_TYPE)).isEqualTo(deviceType());
    assertThat(tensor.asSlice(CODE, 4).toArray(JAVA_BYTE)).containsExactly(2, 64, 1, 0);
    assertThat(axes(tensor, SHAPE)).containsExactly(3, 2);
    assertThat(axes(tensor, STRIDES)).containsExactly(1, -12);
    delete(tensor);
  }

  @Test
  void whatCannotBeWrittenIsMarkedAndWhatCannotBeDescribedIsRefused() {
    DeviceBuffer<C64> z = stream.zeros(C64.TYPE, 4);
    MemorySegment repeated = DlPack.export(stream, z.broadcast(2, 4));
    assertThat(repeated.get(JAVA_LONG, FLAGS)).isEqualTo(1);
    delete(repeated);

    assertThatThrownBy(() -> DlPack.export(stream, z.asRowMajor(2, 2).adjoint()))
        .hasMessageContaining("conjugated");
    assertThatThrownBy(() -> stream.capture(() -> DlPack.export(stream, z)))
        .hasMessageContaining("captured");
    z.close();
    assertThatThrownBy(() -> DlPack.export(stream, z)).hasMessageContaining("closed");
  }

  @Test
  void exportedMemoryOutlivesItsArrayAndStreamUntilTheDeleterRuns() {
    long before = device.pool().usage().usedBytes();
    MemorySegment tensor;
    try (DeviceStream maker = device.newStream()) {
      tensor = DlPack.export(maker, maker.upload(new int[] {1, 2, 3}));
    }
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before + 12);
    try (DeviceArray<I32> back = DlPack.wrap(stream, tensor, I32.TYPE)) {
      assertThat(stream.download(back)).containsExactly(1, 2, 3);
    }
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }

  @Test
  void exportedMemoryOutlivesItsDevice() {
    MemorySegment tensor;
    try (Device other = Device.open(DEVICE_ID)) {
      DeviceStream maker = other.newStream();
      tensor = DlPack.export(maker, maker.upload(new int[] {4, 5}));
      DlPack.wrap(maker, DlPack.export(maker, maker.zeros(I32.TYPE, 1)), I32.TYPE);
    }
    try (DeviceArray<I32> back = DlPack.wrap(stream, tensor, I32.TYPE)) {
      assertThat(stream.download(back)).containsExactly(4, 5);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConsumerSeesTheWorkThatWasQueuedBeforeTheExport(boolean onItsOwnStream) {
    assumeGpu();
    try (ForeignStream foreign = ForeignStream.beside(stream);
        DeviceStream consumer = device.wrapStream(foreign.handle())) {
      DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 4);
      DeviceBuffer<I32> seen = consumer.zeros(I32.TYPE, 4);
      GpuWork.stall(stream);
      stream.fill(x, -1);
      MemorySegment tensor = DlPack.export(onItsOwnStream ? consumer : stream, x);
      consumer.runNative(
          () ->
              foreign
                  .runtime()
                  .memcpyAsync(seen.address(), tensor.get(ADDRESS, DATA), 16, foreign.handle()),
          seen);

      assertThat(consumer.download(seen)).containsOnly(-1);
      delete(tensor);
    }
  }

  @Test
  void memoryIsNotReusedUnderAConsumersQueuedWork() {
    assumeGpu();
    try (ForeignStream foreign = ForeignStream.beside(stream);
        DeviceStream consumer = device.wrapStream(foreign.handle())) {
      DeviceBuffer<I32> x = counting(4);
      DeviceBuffer<I32> seen = consumer.zeros(I32.TYPE, 4);
      MemorySegment tensor = DlPack.export(stream, x);
      x.close();
      GpuWork.stall(consumer);
      consumer.runNative(
          () ->
              foreign
                  .runtime()
                  .memcpyAsync(seen.address(), tensor.get(ADDRESS, DATA), 16, foreign.handle()),
          seen);
      delete(tensor);
      stream.upload(new int[] {9, 9, 9, 9});
      stream.synchronize();

      assertThat(consumer.download(seen)).containsExactly(0, 1, 2, 3);
    }
  }

  @Test
  void aDeleterDuringACaptureWaitsForItsEnd() throws InterruptedException {
    DeviceBuffer<I32> y = counting(2);
    long before = device.pool().usage().usedBytes();
    DeviceBuffer<I32> x = counting(4);
    MemorySegment tensor = DlPack.export(stream, x);
    x.close();
    try (DeviceGraph graph =
        stream.capture(
            () -> {
              delete(tensor);
              stream.fill(y, 0);
            })) {
      graph.launch();
    }
    assertThat(stream.download(y)).containsOnly(0);
    for (int tries = 0; tries < 10_000 && device.pool().usage().usedBytes() != before; tries++) {
      Thread.sleep(1);
    }
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }

  @Test
  void anyStridesAreReadAsAPlainLoopReadsThem() {
    Random random = new Random(7);
    DeviceBuffer<I32> memory = counting(401);
    for (int round = 0; round < (device.isGpu() ? 25 : 300); round++) {
      long[] shape = random.longs(random.nextInt(5), round % 10 == 0 ? 0 : 1, 5).toArray();
      long[] strides = random.longs(shape.length, -6, 17).toArray();
      int[] expected = new int[(int) LongStream.of(shape).reduce(1, (a, b) -> a * b)];
      for (int i = 0; i < expected.length; i++) {
        expected[i] = 200;
        long rest = i;
        for (int axis = shape.length - 1; axis >= 0; rest /= shape[axis--]) {
          expected[i] += (int) (rest % shape[axis] * strides[axis]);
        }
      }
      try (DeviceArray<I32> theirs =
          DlPack.wrap(stream, foreign(memory, 200, shape, strides), I32.TYPE)) {
        assertThat(theirs.shape()).isEqualTo(shape);
        assertThat(stream.download(theirs))
            .as("%s at %s", Arrays.toString(shape), Arrays.toString(strides))
            .isEqualTo(expected);
        if (IntStream.of(expected).distinct().count() < expected.length) {
          assertThatThrownBy(() -> stream.fill(theirs, 0))
              .isInstanceOf(IllegalArgumentException.class);
        }
      }
      assertThat(deleted).hasValue(round + 1);
    }
  }

  @Test
  void theDeleterRunsOnceAndAfterOurWork() {
    DeviceBuffer<I32> memory = counting(6);
    MemorySegment tensor = foreign(memory, 0, new long[] {3, 2}, new long[] {1, 3});
    DeviceArray<I32> theirs;
    try (DeviceStream other = device.newStream()) {
      stream.synchronize();
      theirs = DlPack.wrap(other, tensor, I32.TYPE);
      assertThatThrownBy(() -> DlPack.wrap(stream, tensor, I32.TYPE))
          .hasMessageContaining("already");
      GpuWork.stall(other);
      other.fill(theirs.at(1, 1), 0);
      assertThat(deleted).hasValue(0);
      theirs.at(0, 0).close();
      assertThat(deleted).hasValue(1);
      assertThat(stream.download(memory)).containsExactly(0, 1, 2, 0, 0, 0);
    }
    theirs.close();
    assertThat(deleted).hasValue(1);
  }

  @Test
  void whatTheHeaderLeavesOptionalMayBeLeftOut() {
    MemorySegment tensor = twoByThree();
    tensor.set(JAVA_LONG, STRIDES, 0);
    tensor.set(JAVA_LONG, DELETER, 0);
    tensor.set(JAVA_LONG, FLAGS, 1);
    try (DeviceArray<I32> theirs =
        DlPack.wrap(stream, MemorySegment.ofAddress(tensor.address()), I32.TYPE)) {
      assertThat(stream.download(theirs.at(1, 1))).containsExactly(1, 4);
      assertThatThrownBy(() -> stream.fill(theirs, 0)).hasMessageContaining("read-only");
    }
  }

  private record Damage(String message, Consumer<MemorySegment> change) {}

  @Test
  void aBadOrForeignTensorIsRefusedAndStaysItsOwners() {
    List<Damage> damages =
        List.of(
            new Damage("version 2", t -> t.set(JAVA_INT, MAJOR, 2)),
            new Damage("older DLManagedTensor", t -> t.set(JAVA_LONG, MAJOR, 0x7f00_0000_1000L)),
            new Damage("DLPack's type 8", t -> t.set(JAVA_INT, DEVICE_TYPE, 8)),
            new Damage(
                device.isGpu() ? "on the host" : "on cuda:0",
                t -> t.set(JAVA_INT, DEVICE_TYPE, device.isGpu() ? 1 : 2)),
            new Damage("on hip:5", t -> t.set(JAVA_LONG, DEVICE_TYPE, (5L << 32) + 10)),
            new Damage("on cuda:5", t -> t.set(JAVA_LONG, DEVICE_TYPE, (5L << 32) + 2)),
            new Damage("holds F32, not I32", t -> t.set(JAVA_BYTE, CODE, (byte) 2)),
            new Damage("holds I64, not I32", t -> t.set(JAVA_BYTE, BITS, (byte) 64)),
            new Damage("4 lanes", t -> t.set(JAVA_SHORT, LANES, (short) 4)),
            new Damage("has 9", t -> t.set(JAVA_INT, RANK, 9)),
            new Damage("has -1", t -> t.set(JAVA_INT, RANK, -1)),
            new Damage("shape is null", t -> t.set(JAVA_LONG, SHAPE, 0)),
            new Damage("shape [2, -3]", t -> t.set(ADDRESS, SHAPE, longs(2, -3))),
            new Damage(
                "no array has the shape", t -> t.set(ADDRESS, SHAPE, longs(1L << 40, 1L << 40))),
            new Damage(
                "no array has the strides", t -> t.set(ADDRESS, STRIDES, longs(1L << 62, 1))),
            new Damage(
                "no array has the strides", t -> t.set(ADDRESS, STRIDES, longs(1, Long.MIN_VALUE))),
            new Damage("data is null", t -> t.set(JAVA_LONG, DATA, 0)),
            new Damage("byte_offset", t -> t.set(JAVA_LONG, BYTE_OFFSET, -4)),
            new Damage("multiple of 4", t -> t.set(JAVA_LONG, BYTE_OFFSET, 2)));
    MemorySegment tensor = twoByThree();
    MemorySegment sound = arena.allocate(80).copyFrom(tensor);
    for (Damage damage : damages) {
      damage.change.accept(tensor);
      assertThatThrownBy(() -> DlPack.wrap(stream, tensor, I32.TYPE))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining(damage.message);
      tensor.copyFrom(sound);
    }
    for (MemorySegment pointer :
        List.of(
            MemorySegment.NULL,
            tensor.asSlice(0, 64),
            tensor.asSlice(1),
            MemorySegment.ofArray(new long[10]))) {
      assertThatThrownBy(() -> DlPack.wrap(stream, pointer, I32.TYPE))
          .hasMessageContaining("is no DLManagedTensorVersioned");
    }
    assertThat(deleted).hasValue(0);
    DlPack.wrap(stream, tensor, I32.TYPE).close();
    assertThat(deleted).hasValue(1);
  }

  @Test
  void hostMemoryThatClaimsToBeOnTheGpuIsRefused() {
    assumeGpu();
    MemorySegment tensor = twoByThree();
    tensor.set(ADDRESS, DATA, arena.allocate(24, 8));
    assertThatThrownBy(() -> DlPack.wrap(stream, tensor, I32.TYPE))
        .hasMessageContaining("not memory of");
    assertThat(deleted).hasValue(0);
  }
}
