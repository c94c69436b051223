package dev.culebra.internal.core;

import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.internal.element.HostMemory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A device's records for {@link QueuedError}s. They are pinned, so the host reads them where they
 * lie.
 */
final class ErrorRecords {
  private static final int PAGE_BYTES = 4096;

  private final DeviceCore device;
  private final Queue<Long> free = new ConcurrentLinkedQueue<>();

  ErrorRecords(DeviceCore device) {
    this.device = device;
  }

  /** {@return an empty record} */
  long take() {
    Long record = free.poll();
    return record != null ? record : newPage();
  }

  private long newPage() {

    long page = device.backend.allocatePinned(PAGE_BYTES);
    if (page == 0) {
      throw new OutOfDeviceMemoryException(
          "the host, pinned for " + device, PAGE_BYTES, device.measure());
    }
    device.atEnd(() -> device.backend.freePinned(page));
    HostMemory.ALL.asSlice(page, PAGE_BYTES).fill((byte) 0);
    for (int offset = QueuedError.RECORD_BYTES;
        offset < PAGE_BYTES;
        offset += QueuedError.RECORD_BYTES) {
      free.add(page + offset);
    }
    return page;
  }

  void giveBack(long record) {
    free.add(record);
  }
}
