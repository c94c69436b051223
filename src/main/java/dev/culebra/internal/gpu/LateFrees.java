package dev.culebra.internal.gpu;

import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Blocks that are given back to ROCm only once their work is done. Its pool lets the stream that
 * allocated a block have it again at once, without waiting for the stream that freed it.
 */
final class LateFrees {
  private final GpuDevice device;

  /** All on one queue, so they end in this order. */
  private final Queue<Block> waiting = new ConcurrentLinkedQueue<>();

  private record Block(long address, GpuEvent unused) {}

  LateFrees(GpuDevice device) {
    this.device = device;
  }

  /** The queue is the device's lasting one, and is behind all the block's work. */
  void add(GpuStream queue, long address) {
    waiting.add(new Block(address, GpuEvent.recorded(queue, false)));
    freeUnused();
  }

  /** The device must be current, and stays so. */
  void freeUnused() {
    if (waiting.isEmpty()) {
      return;
    }
    synchronized (this) {
      device.activate();
      while (!waiting.isEmpty() && waiting.element().unused.query()) {
        Block block = waiting.remove();
        block.unused.destroy();
        device.status.check(
            device.runtime.freeAsync(
                MemorySegment.ofAddress(block.address), device.core().lastingQueue()),
            "FreeAsync");
      }
    }
  }

  /** Frees those that the lasting queue has passed, and waits until the pool may release them. */
  void flush() {
    if (!waiting.isEmpty()) {
      freeUnused();
      device.status.check(
          device.runtime.streamSynchronize(device.core().lastingQueue()), "StreamSynchronize");
    }
  }
}
