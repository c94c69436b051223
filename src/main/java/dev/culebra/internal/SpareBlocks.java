package dev.culebra.internal;

/**
 * A stream's last few small freed blocks. A loop asks for the same sizes again and again, and on
 * the same stream a block is reusable at once, which saves both of the vendor's calls. The stream's
 * fence lock guards it.
 */
final class SpareBlocks {
  private static final int COUNT = 8;
  private static final long LARGEST_BYTES = 2L << 20;

  private final StreamBackend queue;
  private final long[] addresses = new long[COUNT];
  private final long[] sizes = new long[COUNT];
  private int victim;

  SpareBlocks(StreamBackend queue) {
    this.queue = queue;
  }

  /** {@return a block of exactly this size, or 0} */
  long take(long byteSize) {
    int index = indexOf(byteSize);
    if (index < 0) {
      return 0;
    }
    sizes[index] = 0;
    return addresses[index];
  }

  /** Keeps or frees a block whose work is all queued on this stream. */
  void put(long address, long byteSize) {
    if (byteSize > LARGEST_BYTES) {
      queue.free(address);
      return;
    }
    int index = indexOf(0);
    if (index < 0) {
      index = victim;
      victim = (victim + 1) % COUNT;
      free(index);
    }
    addresses[index] = address;
    sizes[index] = byteSize;
  }

  void freeAll() {
    for (int index = 0; index < COUNT; index++) {
      free(index);
    }
  }

  private void free(int index) {
    if (sizes[index] != 0) {
      sizes[index] = 0;
      queue.free(addresses[index]);
    }
  }

  private int indexOf(long byteSize) {
    for (int index = 0; index < COUNT; index++) {
      if (sizes[index] == byteSize) {
        return index;
      }
    }
    return -1;
  }
}
