package dev.culebra.testing;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs numbered tasks at once, each on a new thread. */
public final class Threads {
  private Threads() {}

  /** Waits for all, and throws if any did. The first {@code platform} are not virtual. */
  public static void run(int platform, int virtual, IntConsumer task) {
    List<CompletableFuture<Void>> all =
        IntStream.range(0, platform + virtual)
            .mapToObj(
                i ->
                    CompletableFuture.runAsync(
                        () -> task.accept(i),
                        (i < platform ? Thread.ofPlatform() : Thread.ofVirtual())::start))
            .toList();
    CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)).join();
  }
}
