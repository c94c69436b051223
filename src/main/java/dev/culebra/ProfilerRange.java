package dev.culebra;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A named span of time in a vendor's profiler, from {@link Device#range} until it is closed.
 *
 * <p>Its maker owns it. Ranges may nest or overlap, and any thread may close one.
 */
public final class ProfilerRange implements AutoCloseable {
  static final ProfilerRange NONE = new ProfilerRange(null);

  private final AtomicReference<@Nullable Runnable> end;

  ProfilerRange(@Nullable Runnable end) {
    this.end = new AtomicReference<>(end);
  }

  /** Ends the range. It does not wait for queued work. Closing again does nothing. */
  @Override
  public void close() {
    Runnable once = this == NONE ? null : end.getAndSet(null);
    if (once != null) {
      once.run();
    }
  }
}
