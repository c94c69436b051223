package dev.culebra.internal.core;

import dev.culebra.DeviceArray;
import java.util.concurrent.CompletableFuture;

/**
 * Memory that another library uses, on queues that we cannot see, until it says that it is done.
 * Meanwhile the memory and its device stay, though they may be closed.
 */
public final class Loan {
  private final Allocation allocation;

  /**
   * Orders the call's stream behind all work on {@code view}. The call's stream must not capture.
   */
  public Loan(Call call, DeviceArray<?> view) {
    call.lend(view);
    allocation = Views.allocation(view);
    allocation.expose();
    // Only a stream that was wrapped is known to be the borrower's own.
    if (!call.stream.isBorrowed()) {
      call.synchronize();
    }
    allocation.retain();
    allocation.device.loanBegan();
  }

  /**
   * Waits for the whole device, as its vendor's free would, since the borrower's last work may
   * still be queued. Call it once, on any thread.
   */
  public void end() {
    DeviceCore device = allocation.device;
    device.backend.keepingCurrentDevice(
        () -> {
          CompletableFuture<Void> idle = new CompletableFuture<>();
          device.outsideCaptures(
              () -> {
                try {
                  device.backend.awaitEveryQueue();
                } finally {
                  idle.complete(null);
                }
              });
          // Never inside outsideCaptures, whose lock the threads that a close waits for may need.
          if (idle.isDone()) {
            release();
          } else {
            CompletableFuture<Void> _ = idle.thenRunAsync(this::release);
          }
        });
  }

  private void release() {
    allocation.release(Resource.USE);
    allocation.device.loanEnded();
  }
}
