package dev.culebra.internal.dlpack;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.ffi.dlpack.Dlpack;
import dev.culebra.internal.gpu.Vendor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DLPack's numbers for our element types and devices. */
final class Codes {
  private Codes() {}

  static int of(ElementKind kind) {
    return switch (kind) {
      case I8, I16, I32, I64 -> Dlpack.kDLInt();
      case U8, U16, U32, U64 -> Dlpack.kDLUInt();
      case F16, F32, F64 -> Dlpack.kDLFloat();
      case BF16 -> Dlpack.kDLBfloat();
      case C64, C128 -> Dlpack.kDLComplex();
    };
  }

  /** {@return the type that holds such elements, or null} Booleans are bytes, as in files. */
  static @Nullable ElementKind kind(int code, int bits) {
    int stored = code == Dlpack.kDLBool() && bits == Byte.SIZE ? Dlpack.kDLUInt() : code;
    return Stream.of(ElementKind.values())
        .filter(kind -> of(kind) == stored && Byte.SIZE * kind.byteSize() == bits)
        .findFirst()
        .orElse(null);
  }

  static int type(Device device) {
    if (!device.isGpu()) {
      return Dlpack.kDLCPU();
    }
    return Vendor.isNvidia(device.properties().architecture())
        ? Dlpack.kDLCUDA()
        : Dlpack.kDLROCM();
  }

  static int index(Device device) {
    String id = device.id();
    return device.isGpu() ? Integer.parseInt(id.substring(id.indexOf(':') + 1)) : 0;
  }

  /** {@return whether a device can use the memory of a tensor with this type and index} */
  static boolean reaches(Device device, int type, int index) {
    if (!device.isGpu()) {
      return type == Dlpack.kDLCPU()
          || type == Dlpack.kDLCUDAHost()
          || type == Dlpack.kDLROCMHost();
    }
    return type == Dlpack.kDLCUDAManaged()
        ? type(device) == Dlpack.kDLCUDA()
        : type == type(device) && index == index(device);
  }

  static String deviceName(int type, int index) {
    if (type == Dlpack.kDLCUDA() || type == Dlpack.kDLROCM()) {
      return (type == Dlpack.kDLCUDA() ? "cuda:" : "hip:") + index;
    }
    return type == Dlpack.kDLCPU() ? "the host" : "a device of DLPack's type " + type;
  }
}
