package dev.culebra.internal.core;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Closes the buffers, matrices, factors and graphs that the program can no longer reach. Java's
 * collector does not see a device's memory fill, so this asks it to run: before an allocation would
 * fail, and whenever the memory in use has doubled.
 */
final class Collector {
  /** Less than this is never worth a collection. */
  private static final long FIRST_BYTES = 512L << 20;

  private static final int SHARE_TOLERATED = 16;

  private final DeviceCore device;
  private final long first;
  private volatile long threshold;

  /**
   * What was freed ahead of its scope's end, up to a small share of the device. That much more may
   * be in use from then on, so that a job which closes its scope is not collected in each run.
   */
  private final AtomicLong tolerated = new AtomicLong();

  Collector(DeviceCore device, long memoryBytes) {
    this.device = device;
    first = Math.min(FIRST_BYTES, memoryBytes / 8);
    threshold = first;
  }

  void beforeAllocation() {
    if (device.account.used() > threshold) {
      collect();
    }
  }

  /** {@return whether there may be more room now} The caller must make its device current again. */
  boolean collect() {
    long before = device.account.used();
    if (before == 0) {
      return false;
    }
    System.gc();
    device.openStreams().forEach(stream -> sweep(stream.contents));
    long live = device.account.used();
    long room = Math.max(first, device.backend.properties().memoryBytes() - live);
    threshold = Math.max(first, live + Math.min(live + tolerated.get(), room / 2));
    return true;
  }

  private void sweep(Owner container) {
    for (Resource child : container.children()) {
      if (child instanceof Owner owner && owner.isContainer) {
        sweepScope(owner);
      } else if (child instanceof Allocation allocation && allocation.isUnreachable()) {
        device.leaks.report(Objects.requireNonNull(allocation.watch));
        allocation.close();
      } else if (child instanceof Owner owner
          && owner.hasLostFacades()
          && holdsMemory(owner)
          && isUnreachable(owner)) {
        owner.close();
      }
    }
  }

  private void sweepScope(Owner scope) {
    long before = device.account.used();
    sweep(scope);
    long most = device.backend.properties().memoryBytes() / SHARE_TOLERATED;
    tolerated.accumulateAndGet(
        before - device.account.used(), (sum, freed) -> Math.clamp(sum + freed, sum, most));
  }

  private static boolean holdsMemory(Owner owner) {
    return owner.children().stream()
        .anyMatch(
            child ->
                child instanceof Allocation
                    || Owner.isPin(child)
                    || (child instanceof Owner part && holdsMemory(part)));
  }

  /** A view of one part, such as a matrix's values, keeps the whole. */
  private static boolean isUnreachable(Resource resource) {
    return switch (resource) {
      case Allocation.Guard _ -> true;
      case Allocation allocation -> allocation.isUnreachable();
      case Owner owner -> owner.children().stream().allMatch(Collector::isUnreachable);
      default -> true;
    };
  }
}
