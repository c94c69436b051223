package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * OpenBLAS's work buffers. It maps one for each of its threads as it is opened, and one for each
 * caller when that first needs it, and ends the process if it cannot. So the room is checked first,
 * and a caller's buffer is mapped ahead of its use. OpenBLAS keeps what it has mapped.
 */
public final class BlasBuffers {
  /** A buffer has at most 128 MiB, and a thread's stack usually 8. */
  private static final long THREAD_BYTES = 137L << 20;

  private static final long LIBRARY_BYTES = 16L << 20;
  private static final int MOST_THREADS = 64;

  private BlasBuffers() {}

  /** {@return the number of threads that the environment asks for, if it does} */
  static Optional<Integer> chosenThreads() {
    return Stream.of("OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS")
        .map(System::getenv)
        .filter(value -> value != null && value.matches("[1-9]\\d{0,8}"))
        .map(Integer::valueOf)
        .findFirst();
  }

  /** Refuses to open OpenBLAS where its threads and one caller would not fit. */
  static void requireRoomToOpen() {
    NativeAccess.require();
    int threads =
        Math.min(chosenThreads().orElse(MOST_THREADS), Math.min(MOST_THREADS, Platform.cores()));
    if (!CHeap.hasRoomFor(threads + 1, THREAD_BYTES + LIBRARY_BYTES / (threads + 1))) {
      throw new DeviceUnavailableException(
          "OpenBLAS needs %d MiB of address space for %d threads and a caller, which this process cannot get. Raise its limit on memory, or lower OPENBLAS_NUM_THREADS."
              .formatted(((threads + 1) * THREAD_BYTES + LIBRARY_BYTES) >> 20, threads));
    }
  }

  /** {@return whether so many callers now have a buffer each} Another BLAS needs none. */
  @SuppressWarnings("restricted")
  public static boolean tryReserve(SymbolLookup library, int callers) {
    Optional<MemorySegment> allocate = library.find("blas_memory_alloc");
    Optional<MemorySegment> free = library.find("blas_memory_free");
    if (allocate.isEmpty() || free.isEmpty()) {
      return true;
    }
    if (!CHeap.hasRoomFor(callers, THREAD_BYTES)) {
      return false;
    }
    MethodHandle take = Linker.nativeLinker().downcallHandle(allocate.get(), CHeap.ALLOCATOR);
    MethodHandle giveBack = Linker.nativeLinker().downcallHandle(free.get(), CHeap.DEALLOCATOR);
    long[] buffers = new long[callers];
    try {
      for (int i = 0; i < callers; i++) {
        buffers[i] = (long) take.invokeExact(0L);
      }
      for (long buffer : buffers) {
        giveBack.invokeExact(buffer);
      }
      return true;
    } catch (Throwable e) {
      throw Downcalls.rethrow(e);
    }
  }
}
