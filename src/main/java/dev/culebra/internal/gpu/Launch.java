package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A stream's reusable kernel arguments. Nothing checks them against the kernel: give a {@code long}
 * for an {@code index_t}. Nothing else may be launched on the stream between the first and the run.
 */
public final class Launch {
  /** The most that a kernel's parameters may take on every supported GPU. */
  public static final int MAX_BYTES = 4096;

  private static final int ALIGNMENT = 16;
  private static final int THREADS = 256;

  private static final MemorySegment ZEROS = Arena.ofAuto().allocate(8 * MAX_BYTES, ALIGNMENT);

  private final GpuDevice device;
  private final MemorySegment stream;
  private final MemorySegment values = Arena.ofAuto().allocate(MAX_BYTES, ALIGNMENT);
  private final MemorySegment pointers =
      Arena.ofAuto().allocate(JAVA_LONG, MAX_BYTES / Integer.BYTES);
  private MemorySegment function = MemorySegment.NULL;
  private int count;
  private long used;

  Launch(GpuDevice device, MemorySegment stream) {
    this.device = device;
    this.stream = stream;
  }

  Launch begin(MemorySegment function) {
    this.function = function;
    count = 0;
    used = 0;
    return this;
  }

  private long next(long byteSize) {
    long offset = used;
    pointers.setAtIndex(JAVA_LONG, count++, values.address() + offset);
    used += Math.ceilDiv(byteSize, ALIGNMENT) * ALIGNMENT;
    return offset;
  }

  /** Adds a pointer. */
  public Launch arg(MemorySegment address) {
    return arg(address.address());
  }

  public Launch arg(long value) {
    values.set(JAVA_LONG, next(Long.BYTES), value);
    return this;
  }

  public Launch arg(int value) {
    values.set(JAVA_INT, next(Integer.BYTES), value);
    return this;
  }

  public Launch arg(double value) {
    values.set(JAVA_DOUBLE, next(Double.BYTES), value);
    return this;
  }

  /** Adds an argument by value, from the bytes of {@code value}. */
  public Launch bytes(MemorySegment value) {
    MemorySegment.copy(value, 0, values, next(value.byteSize()), value.byteSize());
    return this;
  }

  /** Adds an argument by value, from 8-byte words. */
  public Launch words(long... value) {
    return bytes(MemorySegment.ofArray(value));
  }

  /** Gives zeros to any further parameters, where it is not known how many the kernel has. */
  public Launch padded() {
    for (int i = count; i < MAX_BYTES / Integer.BYTES; i++) {
      pointers.setAtIndex(JAVA_LONG, i, ZEROS.address());
    }
    return this;
  }

  /** Launches enough threads for a kernel that loops with {@code FOR_EACH} over {@code n}. */
  public void forEach(long n) {
    run(Math.clamp(Math.ceilDiv(n, THREADS), 1, 64 * device.properties().processors()), THREADS);
  }

  /**
   * {@return whether the blocks were launched all resident, so that they can wait for each other}
   */
  public boolean tryRunTogether(int blocks, int threads) {
    int status = device.runtime.launchCooperative(function, blocks, threads, stream, pointers);
    if (device.runtime.isFatal(status)) {
      device.status.checkModule(status, "LaunchCooperativeKernel");
    } else if (status != 0) {
      device.runtime.getLastError();
    }
    return status == 0;
  }

  public void run(int blocks, int threads) {
    run(blocks, 1, 1, threads, 1, 1, 0);
  }

  public void run(
      int gridX, int gridY, int gridZ, int blockX, int blockY, int blockZ, int sharedBytes) {
    for (boolean again = false; ; again = true) {
      int status =
          device.runtime.launchKernel(
              function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, pointers);
      // The driver takes memory for a kernel's stack as it launches it.
      if (status == 0 || again || status != device.runtime.outOfMemory()) {
        device.status.checkModule(status, "LaunchKernel");
        return;
      }
      device.reclaim();
    }
  }
}
