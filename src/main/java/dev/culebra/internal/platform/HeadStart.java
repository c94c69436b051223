package dev.culebra.internal.platform;

import dev.culebra.DeviceStream;
import dev.culebra.internal.blas.gpu.GpuBlas;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.formula.Samples;
import dev.culebra.internal.gpu.GpuRuntime;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.load.Toolkit;
import dev.culebra.internal.primitives.gpu.TunedPrimitives;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Uses the fifth of a second that a GPU's driver takes to start. Meanwhile other threads do what
 * the JVM would otherwise do during the program's first calls. They open no library and call no
 * vendor's function, so nothing waits for them, and the program may end at any time.
 */
final class HeadStart {
  private static final AtomicBoolean SEARCHED = new AtomicBoolean();
  private static final AtomicBoolean PREPARED = new AtomicBoolean();

  private HeadStart() {}

  /** Before the driver is opened. */
  static void search(Toolkit toolkit) {
    if (toolkit.gpuSeemsPresent() && !SEARCHED.getAndSet(true)) {
      start(toolkit::install);
    }
  }

  /** Before the runtime's first call. */
  static void prepare(GpuRuntime runtime) {
    if (!PREPARED.getAndSet(true)) {
      start(runtime::linkCommonCalls);
      start(() -> DiskCache.hash(KernelSource.file("common.cuh")));
      start(HeadStart::loadClasses);
      start(Samples::rehearse);
    }
  }

  private static void start(Runnable work) {
    Thread.ofPlatform()
        .name("culebra-head-start")
        .daemon()
        .inheritInheritableThreadLocals(false)
        // The thread that needs the result meets the same failure, and reports it.
        .uncaughtExceptionHandler((_, _) -> {})
        .start(work);
  }

  /** Reflection loads and verifies a class, and runs none of its code. */
  private static void loadClasses() {
    Set<Class<?>> seen = new HashSet<>();
    Deque<Class<?>> waiting =
        new ArrayDeque<>(
            List.of(GpuStream.class, DeviceStream.class, GpuBlas.class, TunedPrimitives.class));
    while (!waiting.isEmpty()) {
      Class<?> next = waiting.remove();
      if (next.getName().startsWith("dev.culebra.") && seen.add(next)) {
        for (Field field : next.getDeclaredFields()) {
          waiting.add(field.getType());
        }
        for (Method method : next.getDeclaredMethods()) {
          waiting.add(method.getReturnType());
          waiting.addAll(List.of(method.getParameterTypes()));
        }
      }
    }
  }
}
