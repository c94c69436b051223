package dev.culebra.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The queues of closed streams. Destroying a vendor's handle synchronises the whole GPU, which
 * would break a capture on any stream, so none is destroyed while one is under way.
 */
final class QueuePool {
  private static final int KEPT = 16;

  private final DeviceCore device;
  private final Deque<StreamBackend> idle = new ArrayDeque<>();
  private final List<StreamBackend> unwanted = new ArrayList<>();
  private int captures;

  QueuePool(DeviceCore device) {
    this.device = device;
  }

  StreamBackend take() {
    StreamBackend queue;
    synchronized (this) {
      queue = idle.poll();
    }
    return queue != null ? queue : device.backend.newStream();
  }

  synchronized void giveBack(StreamBackend queue, boolean reusable) {
    if (reusable) {
      idle.push(queue);
    } else {
      unwanted.add(queue);
    }
    shrinkTo(KEPT);
  }

  synchronized void shrinkTo(int kept) {
    if (captures == 0) {
      while (idle.size() > kept) {
        unwanted.add(idle.removeLast());
      }
      unwanted.forEach(queue -> device.cleanUp(queue::close));
      unwanted.clear();
    }
  }

  synchronized void captureBegins() {
    captures++;
  }

  synchronized void captureEnds() {
    captures--;
  }
}
