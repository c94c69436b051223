package dev.culebra.internal.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.load.Downcalls;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The C heap. An arena would zero each block, and closing a shared one stops every thread; the gate
 * already keeps a block alive while it is in use.
 */
@SuppressWarnings("restricted")
public final class HostMemory {
  /**
   * All of memory, where an offset is an address. Only for addresses that came through the gate.
   */
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final MethodHandle MALLOC =
      link("malloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));

  private HostMemory() {}

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker
            .defaultLookup()
            .find(name)
            .orElseThrow(() -> new DeviceUnavailableException("the C library has no " + name)),
        signature);
  }

  /** {@return an address aligned to 16 bytes, or 0} */
  static long allocate(long byteSize) {
    try {
      return (long) MALLOC.invokeExact(byteSize);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }

  static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }
}
