package dev.culebra.internal.host;

import dev.culebra.CulebraException;
import dev.culebra.internal.jvm.LargeStack;
import dev.culebra.internal.load.BlasBuffers;
import dev.culebra.internal.load.CHeap;
import dev.culebra.internal.load.NativeLibrary;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** What keeps the callers of the host's BLAS and LAPACK within what OpenBLAS can take. */
public final class OpenBlas {
  /**
   * OpenBLAS has 128 work buffers for its up to 64 threads and its callers together, and its
   * threads spin while they wait for each other, so callers beyond the processors only slow it.
   */
  private static final int MOST_CALLERS =
      Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 32);

  /** Its threaded getrf keeps half a megabyte on the stack at each level of a recursion. */
  private static final long STACK_BYTES = 64L << 20;

  /** Its threaded routines allocate a table of up to half of this, and end the process without. */
  private static final long TABLE_BYTES = 1L << 20;

  /** A permit for each work buffer that is known to be mapped. */
  private static final Semaphore CALLERS = new Semaphore(0);

  private static int permits;

  private OpenBlas() {}

  /** Waits for a turn in the library, which {@link #leave} ends. */
  public static void enter(boolean mayAllocate) {
    if (mayAllocate && !CHeap.hasRoomFor(1, TABLE_BYTES)) {
      throw noMemory();
    }
    if (!CALLERS.tryAcquire() && !tryAddPermit()) {
      CALLERS.acquireUninterruptibly();
    }
  }

  public static void leave() {
    CALLERS.release();
  }

  /** {@return whether there is one more permit, which the caller holds} */
  private static synchronized boolean tryAddPermit() {
    if (permits < MOST_CALLERS
        && BlasBuffers.tryReserve(NativeLibrary.CBLAS.lookup(), permits + 1)) {
      permits++;
      return true;
    } else if (permits == 0) {
      throw noMemory();
    }
    return false;
  }

  private static CulebraException noMemory() {
    return new CulebraException("the process has no memory left for OpenBLAS to work in");
  }

  /** {@return what calls of LAPACK give, on a thread with a large stack} */
  public static <V> V onLargeStack(Supplier<V> calls) {
    return LargeStack.call(
        "lapack",
        STACK_BYTES,
        () -> {
          enter(true);
          try {
            return calls.get();
          } finally {
            leave();
          }
        });
  }
}
