package dev.culebra.internal.host;

import dev.culebra.internal.load.Downcalls;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;

/** What keeps the callers of the host's BLAS and LAPACK within what OpenBLAS can take. */
public final class OpenBlas {
  /**
   * OpenBLAS has 128 work buffers for its up to 64 threads and its callers together, and its
   * threads spin while they wait for each other, so callers beyond the processors only slow it.
   */
  public static final Semaphore CALLERS =
      new Semaphore(Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 32));

  /** Its threaded getrf keeps half a megabyte on the stack at each level of a recursion. */
  private static final long STACK_BYTES = 64L << 20;

  private OpenBlas() {}

  /** Runs calls of LAPACK on a thread with a large stack, and waits for them. */
  public static void onLargeStack(Runnable calls) {
    CALLERS.acquireUninterruptibly();
    try {
      CompletableFuture.runAsync(
              calls, task -> new Thread(null, task, "culebra-lapack", STACK_BYTES, false).start())
          .join();
    } catch (CompletionException e) {
      throw Downcalls.rethrow(Objects.requireNonNull(e.getCause()));
    } finally {
      CALLERS.release();
    }
  }
}
