package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * The C heap. An arena would zero each block, and closing a shared one stops every thread; the gate
 * already keeps a block alive while it is in use.
 */
@SuppressWarnings("restricted")
public final class CHeap {
  static final FunctionDescriptor ALLOCATOR = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
  static final FunctionDescriptor DEALLOCATOR = FunctionDescriptor.ofVoid(JAVA_LONG);

  private static final MethodHandle MALLOC = link("malloc", ALLOCATOR);
  private static final MethodHandle FREE = link("free", DEALLOCATOR);

  private CHeap() {}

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
  public static long allocate(long byteSize) {
    try {
      return (long) MALLOC.invokeExact(byteSize);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }

  public static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }

  /** {@return whether so many blocks can be had at once} Their pages are never touched. */
  public static boolean hasRoomFor(int blocks, long byteSize) {
    if (blocks == 0) {
      return true;
    }
    long address = allocate(byteSize);
    try {
      return address != 0 && hasRoomFor(blocks - 1, byteSize);
    } finally {
      free(address);
    }
  }
}
