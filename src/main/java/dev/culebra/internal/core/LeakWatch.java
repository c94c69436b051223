package dev.culebra.internal.core;

import dev.culebra.internal.jvm.Log;
import java.lang.System.Logger.Level;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Reports buffers that became unreachable while open. The {@link Collector} frees them. */
public final class LeakWatch {
  /** Leaving a few buffers to their stream is ordinary use, so stay quiet below this. */
  private static final long FIRST_WARNING_BYTES = 64L << 20;

  private final ReferenceQueue<Backing> dropped = new ReferenceQueue<>();
  private volatile boolean tracksSites = Boolean.getBoolean("culebra.trackLeaks");
  private long leakedBytes;
  private long nextWarningBytes = FIRST_WARNING_BYTES;

  static final class Watch extends WeakReference<Backing> {
    final Allocation allocation;
    final Owner stream;
    final @Nullable Throwable site;
    volatile boolean counted;

    Watch(Backing backing, Owner stream, ReferenceQueue<Backing> queue, @Nullable Throwable site) {
      super(backing, queue);
      this.allocation = backing.allocation();
      this.stream = stream;
      this.site = site;
    }
  }

  LeakWatch() {}

  public void trackSites(boolean on) {
    tracksSites = on;
  }

  void watch(Backing backing, Owner stream) {
    Throwable site = tracksSites ? new Throwable("allocated here") : null;
    backing.allocation().watch = new Watch(backing, stream, dropped, site);
    collect();
  }

  void forget(Allocation allocation) {
    Watch watch = allocation.watch;
    if (watch != null && watch.counted) {
      uncount(watch);
    }
  }

  long leakedBytes() {
    collect();
    synchronized (this) {
      return leakedBytes;
    }
  }

  private void collect() {
    while (dropped.poll() instanceof Watch watch) {
      report(watch);
    }
  }

  void report(Watch watch) {
    // Leaving a buffer to a scope or to an object is no leak.
    if (watch.allocation.owner == watch.stream) {
      count(watch);
    }
  }

  private synchronized void count(Watch watch) {
    if (watch.counted) {
      return;
    }
    // Set before the check, so that a racing close either is seen here or sees this.
    watch.counted = true;
    leakedBytes += watch.allocation.byteSize;
    if (watch.allocation.isClosed()) {
      uncount(watch);
    } else if (watch.site != null) {
      Log.LOGGER.log(Level.WARNING, "Leak: " + watch.allocation + " was never closed", watch.site);
    } else if (leakedBytes >= nextWarningBytes) {
      nextWarningBytes = 2 * leakedBytes;
      Log.LOGGER.log(
          Level.WARNING,
          "Leak: "
              + leakedBytes
              + " bytes on "
              + watch.allocation.device
              + " were never closed, and it takes a garbage collection to free them. Close them or"
              + " use a scope; -Dculebra.trackLeaks=true shows where they were allocated");
    }
  }

  private synchronized void uncount(Watch watch) {
    if (watch.counted) {
      watch.counted = false;
      leakedBytes -= watch.allocation.byteSize;
    }
  }
}
