package dev.culebra.internal.jvm;

import dev.culebra.CulebraException;
import dev.culebra.internal.load.Downcalls;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs native code that needs more stack than a Java thread has, and would end the JVM silently.
 */
public final class LargeStack {
  private LargeStack() {}

  /**
   * {@return what {@code work} gives on a new thread} The caller waits, so a virtual thread must
   * make its device current again. The stack takes memory only as far as it is used.
   */
  public static <V> V call(String name, long stackBytes, Supplier<V> work) {
    try {
      return CompletableFuture.supplyAsync(
              work,
              task ->
                  start(new Thread(null, task, "culebra-" + name, stackBytes, false), stackBytes))
          .join();
    } catch (CompletionException e) {
      throw Downcalls.rethrow(Objects.requireNonNull(e.getCause()));
    }
  }

  private static void start(Thread thread, long stackBytes) {
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      throw new CulebraException(
          "there is no room for %s's stack of %d MiB".formatted(thread.getName(), stackBytes >> 20),
          e);
    }
  }
}
