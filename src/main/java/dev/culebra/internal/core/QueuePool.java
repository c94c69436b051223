package dev.culebra.internal.core;

import java.util.ArrayList;
import java.util.List;

/**
 * A device's queues. That of a closed stream goes to the next, and none is destroyed before the
 * device: a vendor's descriptor may remember a handle, and use its queue when it is destroyed.
 */
public final class QueuePool {
  private final DeviceCore device;
  private final List<StreamBackend> all = new ArrayList<>();

  /** It has room for all, so that giving one back cannot fail. */
  private final ArrayList<StreamBackend> idle = new ArrayList<>();

  QueuePool(DeviceCore device) {
    this.device = device;
  }

  public StreamBackend take() {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.removeLast();
      }
    }
    StreamBackend queue = device.backend.newStream();
    synchronized (this) {
      all.add(queue);
      idle.ensureCapacity(all.size());
    }
    return queue;
  }

  public synchronized void giveBack(StreamBackend queue) {
    idle.add(queue);
  }

  synchronized void close() {
    all.forEach(queue -> device.cleanUp(queue::close));
  }
}
