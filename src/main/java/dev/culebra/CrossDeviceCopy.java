package dev.culebra;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.core.StreamCore;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.view.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A copy from one device to another. The side that is not the stream's gets a stream of its own.
 */
final class CrossDeviceCopy {
  private static final long BOUNCE_BYTES = 64L << 20;

  private CrossDeviceCopy() {}

  static void run(DeviceStream stream, DeviceArray<?> source, DeviceArray<?> target) {
    boolean receives = stream.core.isOn(target.allocation.device());
    StreamCore other = (receives ? source : target).allocation.device().newStream();
    try (Call own = Call.begin(stream)) {
      own.refuseCapture("a copy between devices");
      // Ours passes first, so that the other call knows of it if that has to wait.
      MemorySegment _ = receives ? own.write(target) : own.read(source);
      own.enclose(
          () -> {
            try (Call foreign = other.begin()) {
              copy(receives ? foreign : own, source, receives ? own : foreign, target);
            }
          });
    } finally {
      other.close();
    }
  }

  private static void copy(
      Call sender, DeviceArray<?> source, Call receiver, DeviceArray<?> target) {
    receiver.activate();
    receiver.write(target);
    Region to = target.region();
    sender.activate();
    sender.read(source);
    if (to.count() == 0) {
      return;
    }
    long from = Transfers.pack(sender, source.region()).address();
    sender.synchronize();

    receiver.activate();
    Region landing = Transfers.landingFor(receiver, to);
    DeviceCore fromDevice = source.allocation.device();
    if (!receiver
        .backend()
        .tryCopyFrom(fromDevice.backend(), from, landing.address(), to.byteSize())) {
      bounce(sender, from, receiver, landing.address(), to.byteSize());
    }
    Moves.copy(receiver, landing, to);
    // The sender's memory may be freed as soon as its call ends.
    receiver.synchronize();
  }

  private static void bounce(Call sender, long from, Call receiver, long to, long byteSize) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bounce = arena.allocate(Math.min(byteSize, BOUNCE_BYTES));
      for (long done = 0; done < byteSize; done += BOUNCE_BYTES) {
        MemorySegment piece = bounce.asSlice(0, Math.min(BOUNCE_BYTES, byteSize - done));
        sender.activate();
        sender.backend().download(from + done, piece);
        receiver.activate();
        receiver.backend().upload(piece, to + done);
      }
    }
  }
}
