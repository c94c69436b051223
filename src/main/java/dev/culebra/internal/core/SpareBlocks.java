package dev.culebra.internal.core;

/**
 * A stream's last few small freed blocks. A loop asks for the same sizes again and again, and on
 * the same stream a block is reusable at once, which saves both of the vendor's calls. The stream's
 * fence lock guards it.
 */
final class SpareBlocks {
  private static final int COUNT = 8;
  private static final long LARGEST_BYTES = 2L << 20;

  private final StreamCore stream;
  private final StreamBackend queue;
  private final long[] addresses = new long[COUNT];
  private final long[] sizes = new long[COUNT];
  private int victim;
  private long keptBytes;

  /** What the device has let this keep. It only grows, so that a loop asks once. */
  private long allowedBytes;

  SpareBlocks(StreamCore stream) {
    this.stream = stream;
    this.queue = stream.backend;
  }

  /** {@return a block of exactly this size, or 0} */
  long take(long byteSize) {
    int index = indexOf(byteSize);
    if (index < 0) {
      return 0;
    }
    sizes[index] = 0;
    keptBytes -= byteSize;
    return addresses[index];
  }

  /** Keeps or frees a block whose work is all queued on this stream. */
  void put(long address, long byteSize) {
    if (byteSize > LARGEST_BYTES || !makeRoom(byteSize)) {
      queue.free(address);
      return;
    }
    int index = indexOf(0);
    long displaced = 0;
    if (index < 0) {
      index = victim;
      victim = (victim + 1) % COUNT;
      displaced = addresses[index];
    }
    keptBytes += byteSize - sizes[index];
    addresses[index] = address;
    sizes[index] = byteSize;
    if (displaced != 0) {
      queue.free(displaced);
    }
  }

  private boolean makeRoom(long byteSize) {
    long missing = keptBytes + byteSize - allowedBytes;
    if (missing > 0) {
      stream.device.keepersOfSpares.add(stream);
      if (!stream.device.account.tryAllowSpare(missing)) {
        return false;
      }
      allowedBytes += missing;
    }
    return true;
  }

  /** Never throws: a block that cannot be freed is lost to the vendor's pool. */
  void freeAll() {
    for (int index = 0; index < COUNT; index++) {
      try {
        if (sizes[index] != 0) {
          queue.free(addresses[index]);
        }
      } catch (Throwable e) {
        stream.device.cleanupFailed(e);
      }
      sizes[index] = 0;
    }
    stream.device.keepersOfSpares.remove(stream);
    stream.device.account.returnSpare(allowedBytes);
    keptBytes = 0;
    allowedBytes = 0;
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
