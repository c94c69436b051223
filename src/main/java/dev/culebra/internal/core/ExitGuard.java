package dev.culebra.internal.core;

import dev.culebra.internal.load.QuickExit;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets the JVM end during a native call. The C library's {@code exit} runs the destructors of every
 * library while other threads are still inside them: OpenBLAS's then waits for ever, and NVRTC's
 * corrupt the heap. So if a call is under way at shutdown, the process ends without them.
 */
public final class ExitGuard {
  private static final Set<DeviceCore> DEVICES = Collections.newSetFromMap(new WeakHashMap<>());
  private static volatile boolean exiting;
  private static int longCalls;

  /** Removed when nothing is open, since it would keep this class loader. */
  private static @Nullable Thread hook;

  private ExitGuard() {}

  /** Runs native work that may take long, and is not a stream's call. */
  public static <V> V during(Supplier<V> work) {
    enter();
    try {
      return work.get();
    } finally {
      leave();
    }
  }

  public static synchronized void enter() {
    addHook();
    longCalls++;
    noteCall();
  }

  public static synchronized void leave() {
    longCalls--;
    removeIdleHook();
  }

  public static boolean isExiting() {
    return exiting;
  }

  static synchronized void watch(DeviceCore device) {
    addHook();
    DEVICES.add(device);
  }

  static synchronized void unwatch(DeviceCore device) {
    DEVICES.remove(device);
    removeIdleHook();
  }

  /** Called with a stream's lock, so that either the hook sees the lock, or this sees the hook. */
  static void noteCall() {
    if (exiting) {
      QuickExit.arm();
    }
  }

  private static void addHook() {
    if (hook == null && !exiting) {
      Thread thread = new Thread(null, ExitGuard::atShutdown, "culebra-exit", 0, false);
      try {
        Runtime.getRuntime().addShutdownHook(thread);
        hook = thread;
      } catch (IllegalStateException shuttingDown) {
        exiting = true;
      }
    }
  }

  private static void removeIdleHook() {
    if (hook != null && longCalls == 0 && DEVICES.isEmpty()) {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        exiting = true;
      }
      hook = null;
    }
  }

  private static synchronized void atShutdown() {
    exiting = true;
    if (longCalls > 0 || DEVICES.stream().anyMatch(DeviceCore::isInCall)) {
      QuickExit.arm();
    }
  }
}
