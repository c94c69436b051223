package dev.culebra.internal.blas;

import dev.culebra.internal.Call;
import java.lang.foreign.MemorySegment;

/** One queue's BLAS. The caller holds the stream's lock. */
public interface BlasBackend {
  /** Queues a routine. It waits only for a result that is not on the device. */
  void run(Call call, Routine routine, Arguments arguments);

  /** {@return a vendor's handle that no routine of ours uses, as it was made if {@code reset}} */
  MemorySegment userHandle(boolean reset);

  void close();

  /** The vendor's library found no memory for itself. */
  final class NoRoom extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final long bytes;

    public NoRoom(long bytes) {
      this.bytes = bytes;
    }
  }
}
