package dev.culebra.internal.dlpack;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.ffi.dlpack.DLDataType;
import dev.culebra.ffi.dlpack.DLDevice;
import dev.culebra.ffi.dlpack.DLManagedTensorVersioned;
import dev.culebra.ffi.dlpack.DLPackVersion;
import dev.culebra.ffi.dlpack.DLTensor;
import dev.culebra.ffi.dlpack.Dlpack;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Other libraries' tensors as views. */
@SuppressWarnings("restricted")
public final class TensorImport {
  /** The tensors whose deleters we have yet to call, by address. */
  private static final Set<Long> TAKEN = ConcurrentHashMap.newKeySet();

  /** More bytes than any device has, and few enough that sums of them do not overflow. */
  private static final double FARTHEST = 0x1p58;

  private TensorImport() {}

  public static <T extends Element> DeviceArray<T> wrap(
      DeviceStream stream, MemorySegment pointer, ElementType<T> type) {
    MemorySegment managed = versioned(pointer);
    if (!TAKEN.add(managed.address())) {
      throw new IllegalArgumentException("this DLPack tensor has been wrapped already");
    }
    try (Call call = Call.begin(stream)) {
      MemorySegment tensor = DLManagedTensorVersioned.dl_tensor(managed);
      requireDevice(DLTensor.device(tensor), stream.device());
      requireType(DLTensor.dtype(tensor), type);
      Region region = region(tensor, type.kind());
      boolean readOnly =
          (DLManagedTensorVersioned.flags(managed) & Dlpack.DLPACK_FLAG_BITMASK_READ_ONLY()) != 0
              || mayOverlapItself(region);
      MemorySegment lowest = MemorySegment.ofAddress(region.start());
      long length = region.count() == 0 ? 0 : (region.end() - region.start()) / type.byteSize();
      DeviceArray<T> array =
          Views.with(stream.wrap(readOnly ? lowest.asReadOnly() : lowest, type, length), region);
      call.onUnwrap(array, () -> delete(managed));
      return array;
    } catch (RuntimeException | Error e) {
      TAKEN.remove(managed.address());
      throw e;
    }
  }

  private static void delete(MemorySegment managed) {
    // First, since the producer may reuse the address at once.
    TAKEN.remove(managed.address());
    MemorySegment deleter = DLManagedTensorVersioned.deleter(managed);
    if (deleter.address() != 0) {
      DLManagedTensorVersioned.deleter.invoke(deleter, managed);
    }
  }

  private static MemorySegment versioned(MemorySegment pointer) {
    long size = DLManagedTensorVersioned.sizeof();
    if (!pointer.isNative()
        || !isAddress(pointer)
        || (pointer.byteSize() != 0 && pointer.byteSize() < size)) {
      throw new IllegalArgumentException(pointer + " is no DLManagedTensorVersioned");
    }
    // It keeps the pointer's arena, so that a closed one is refused.
    int major = DLPackVersion.major(DLManagedTensorVersioned.version(pointer.reinterpret(size)));
    if (major != Dlpack.DLPACK_MAJOR_VERSION()) {
      throw new IllegalArgumentException(
          "the tensor is not of DLPack 1, but of version "
              + Integer.toUnsignedString(major)
              + ", or an older DLManagedTensor; ask its producer for max_version=(1, 0)");
    }
    return pointer.reinterpret(size);
  }

  private static boolean isAddress(MemorySegment pointer) {
    return pointer.address() != 0 && pointer.address() % Long.BYTES == 0;
  }

  private static void requireDevice(MemorySegment place, Device device) {
    int type = DLDevice.device_type(place);
    int index = DLDevice.device_id(place);
    if (!Codes.reaches(device, type, index)) {
      throw new IllegalArgumentException(
          "the DLPack tensor is on %s, and the stream on %s"
              .formatted(Codes.deviceName(type, index), device.id()));
    }
  }

  private static void requireType(MemorySegment dtype, ElementType<?> type) {
    int code = Byte.toUnsignedInt(DLDataType.code(dtype));
    int bits = Byte.toUnsignedInt(DLDataType.bits(dtype));
    int lanes = Short.toUnsignedInt(DLDataType.lanes(dtype));
    ElementKind kind = lanes == 1 ? Codes.kind(code, bits) : null;
    if (kind != type.kind()) {
      String held =
          kind != null
              ? kind.toString()
              : "type code " + code + " with " + bits + " bits and " + lanes + " lanes";
      throw new IllegalArgumentException("the DLPack tensor holds " + held + ", not " + type);
    }
  }

  private static Region region(MemorySegment tensor, ElementKind kind) {
    int rank = DLTensor.ndim(tensor);
    if (rank < 0 || rank > Shapes.MAX_RANK) {
      throw new IllegalArgumentException(
          "an array has at most " + Shapes.MAX_RANK + " axes, and the DLPack tensor has " + rank);
    }
    long[] shape = Shapes.checked(longs(DLTensor.shape(tensor), rank, "shape"));
    if (Shapes.count(shape) == 0) {
      return Region.packed(kind, 0, shape);
    }
    long[] steps = Shapes.packedSteps(shape, kind.byteSize());
    // Before version 1.2, a packed tensor needed no strides.
    if (DLTensor.strides(tensor).address() != 0) {
      long[] strides = longs(DLTensor.strides(tensor), rank, "strides");
      for (int axis = 0; axis < rank; axis++) {
        // On an axis of one element, a producer may leave any stride.
        if (shape[axis] > 1) {
          if (Math.abs((double) strides[axis] * shape[axis] * kind.byteSize()) > FARTHEST) {
            throw new IllegalArgumentException(
                "no array has the strides " + Arrays.toString(strides));
          }
          steps[axis] = strides[axis] * kind.byteSize();
        }
      }
    }
    long data = DLTensor.data(tensor).address();
    long offset = DLTensor.byte_offset(tensor);
    if (data == 0 || offset < 0 || offset > FARTHEST) {
      throw new IllegalArgumentException(
          "the DLPack tensor has elements, but its data is null or its byte_offset out of range");
    }
    return new Region(null, kind, data + offset, shape, steps, false);
  }

  private static long[] longs(MemorySegment pointer, int count, String field) {
    if (count == 0) {
      return new long[0];
    }
    if (!isAddress(pointer)) {
      throw new IllegalArgumentException("the DLPack tensor's " + field + " is null or misaligned");
    }
    return pointer.reinterpret((long) count * Long.BYTES).toArray(JAVA_LONG);
  }

  /**
   * {@return whether two elements may share a place, as sliding windows do} Writes to those would
   * race. Outputs are checked for steps of 0 anyway.
   */
  private static boolean mayOverlapItself(Region region) {
    List<Integer> axes =
        IntStream.range(0, region.shape().length)
            .filter(axis -> region.shape()[axis] > 1 && region.steps()[axis] != 0)
            .boxed()
            .sorted(Comparator.comparingLong(axis -> Math.abs(region.steps()[axis])))
            .toList();
    long reach = 0;
    for (int axis : axes) {
      long step = Math.abs(region.steps()[axis]);
      if (step <= reach) {
        return region.count() > 0;
      }
      reach += step * (region.shape()[axis] - 1);
    }
    return false;
  }
}
