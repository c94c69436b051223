package dev.culebra.internal.dlpack;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ffi.dlpack.DLDataType;
import dev.culebra.ffi.dlpack.DLDevice;
import dev.culebra.ffi.dlpack.DLManagedTensorVersioned;
import dev.culebra.ffi.dlpack.DLPackVersion;
import dev.culebra.ffi.dlpack.DLTensor;
import dev.culebra.ffi.dlpack.Dlpack;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Loan;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.jvm.Log;
import dev.culebra.internal.view.Region;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Our views as tensors. */
public final class TensorExport {
  /** By address. An entry keeps its tensor's structures until the deleter runs. */
  private static final Map<Long, Export> OPEN = new ConcurrentHashMap<>();

  private static final MemorySegment DELETER =
      DLManagedTensorVersioned.deleter.allocate(TensorExport::delete, Arena.global());

  private record Export(MemorySegment tensor, Loan loan) {}

  private TensorExport() {}

  public static MemorySegment export(DeviceStream stream, DeviceArray<?> array) {
    Region region = Region.of(array);
    if (region.conjugated()) {
      throw new IllegalArgumentException(
          "DLPack cannot describe the conjugated view " + array + "; copy it first");
    }
    Arena arena = Arena.ofAuto();
    MemorySegment managed = DLManagedTensorVersioned.allocate(arena);
    MemorySegment version = DLManagedTensorVersioned.version(managed);
    DLPackVersion.major(version, Dlpack.DLPACK_MAJOR_VERSION());
    DLPackVersion.minor(version, Dlpack.DLPACK_MINOR_VERSION());
    DLManagedTensorVersioned.deleter(managed, DELETER);
    if (region.repeats() || Views.isReadOnly(array)) {
      DLManagedTensorVersioned.flags(managed, Dlpack.DLPACK_FLAG_BITMASK_READ_ONLY());
    }

    MemorySegment tensor = DLManagedTensorVersioned.dl_tensor(managed);
    // Not every consumer adds byte_offset, so that stays 0.
    DLTensor.data(tensor, MemorySegment.ofAddress(region.count() == 0 ? 0 : region.address()));
    DLDevice.device_type(DLTensor.device(tensor), Codes.type(stream.device()));
    DLDevice.device_id(DLTensor.device(tensor), Codes.index(stream.device()));
    MemorySegment dtype = DLTensor.dtype(tensor);
    DLDataType.code(dtype, (byte) Codes.of(region.kind()));
    DLDataType.bits(dtype, (byte) (Byte.SIZE * region.kind().byteSize()));
    DLDataType.lanes(dtype, (short) 1);
    DLTensor.ndim(tensor, region.shape().length);
    DLTensor.shape(tensor, arena.allocateFrom(JAVA_LONG, region.shape()));
    DLTensor.strides(tensor, arena.allocateFrom(JAVA_LONG, array.strides()));

    try (Call call = Call.begin(stream)) {
      call.refuseCapture("DlPack.export");
      OPEN.put(managed.address(), new Export(managed, new Loan(call, array)));
    }
    return managed;
  }

  private static void delete(MemorySegment managed) {
    try {
      Export export = OPEN.remove(managed.address());
      if (export != null) {
        export.loan.end();
      }
    } catch (Throwable e) {
      // What is thrown into native code ends the JVM.
      Log.LOGGER.log(Level.WARNING, "Could not free an exported array", e);
    }
  }
}
