package dev.culebra;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.jvm.Events;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A stream's fills and copies. On the host, any view is row by row. */
final class Transfers {
  private static final String HOST_MEMORY = "memory";

  private Transfers() {}

  static void fill(DeviceStream stream, DeviceArray<?> target, Bits value) {
    try (Call call = Call.begin(stream)) {
      call.write(target);
      Moves.fill(call, target.region().requireWritable(), value);
    }
  }

  static <T extends Element> DeviceScalar<T> scalar(
      DeviceStream stream, ElementType<T> type, Bits value) {
    return allocate(stream, type, 1, made -> fill(stream, made, value)).element(0);
  }

  static <T extends Element> DeviceBuffer<T> uploadNew(
      DeviceStream stream, MemorySegment source, ElementType<T> type) {
    if (source.byteSize() % type.byteSize() != 0) {
      throw new IllegalArgumentException(
          "source has "
              + source.byteSize()
              + " bytes, which is no whole number of "
              + type
              + " elements");
    }
    return allocate(
        stream, type, source.byteSize() / type.byteSize(), made -> upload(stream, source, made));
  }

  /** {@return a new buffer, which is closed if it cannot be filled} */
  static <T extends Element> DeviceBuffer<T> allocate(
      DeviceStream stream, ElementType<T> type, long length, Consumer<DeviceBuffer<T>> filler) {
    DeviceBuffer<T> buffer = stream.allocate(type, length);
    try {
      filler.accept(buffer);
      return buffer;
    } catch (RuntimeException | Error e) {
      buffer.close();
      throw e;
    }
  }

  static void upload(DeviceStream stream, MemorySegment source, DeviceArray<?> target) {
    Region block = target.region().requireWritable();
    checkHostSide("source", source, target, block);
    Events.Copying event = Events.beginCopy();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("upload");
      call.write(target);
      if (block.count() == 0) {
        return;
      }
      Region landing = landingFor(call, block);
      call.backend().upload(source, landing.address());
      Moves.copy(call, landing, block);
    }
    event.finish(HOST_MEMORY, stream.device().id(), block.byteSize());
  }

  static void download(DeviceStream stream, DeviceArray<?> source, MemorySegment target) {
    Region block = source.region();
    checkHostSide("target", target, source, block);
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("target is read-only");
    }
    Events.Copying event = Events.beginCopy();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("download");
      call.read(source);
      if (block.count() == 0) {
        return;
      }
      call.backend().download(pack(call, block).address(), target);
      call.throwQueuedError();
    }
    event.finish(stream.device().id(), HOST_MEMORY, block.byteSize());
  }

  static Bits read(DeviceStream stream, DeviceScalar<?> scalar) {
    MemorySegment element = MemorySegment.ofArray(new long[2]).asSlice(0, scalar.type.byteSize());
    download(stream, scalar, element);
    return Bits.in(element);
  }

  static void copy(DeviceStream stream, DeviceArray<?> source, DeviceArray<?> target) {
    Region to = target.region().requireWritable();
    if (source.type != target.type || !Shapes.sameSqueezed(source.region().shape(), to.shape())) {
      throw mismatch(source, target);
    }
    Events.Copying event = Events.beginCopy();
    if (source.allocation.device() == target.allocation.device()) {
      try (Call call = Call.begin(stream)) {
        call.write(target);
        call.read(source);
        Moves.copy(call, source.region(), to);
      }
    } else {
      CrossDeviceCopy.run(stream, source, target);
    }
    event.finish(
        source.allocation.device().toString(),
        target.allocation.device().toString(),
        to.byteSize());
  }

  static CompletableFuture<Void> copyAsync(
      DeviceStream stream, PinnedBuffer<?> pinned, DeviceBuffer<?> buffer, boolean toDevice) {
    if (pinned.type() != buffer.type || pinned.length() != buffer.length()) {
      throw toDevice ? mismatch(pinned, buffer) : mismatch(buffer, pinned);
    }
    Events.Copying event = Events.beginCopy();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("copyAsync");
      long host = call.pinned(pinned, !toDevice).address();
      String id = stream.device().id();
      if (toDevice) {
        call.backend().copyBytes(host, call.write(buffer).address(), buffer.byteSize());
        event.finish(HOST_MEMORY, id, buffer.byteSize());
      } else {
        call.backend().copyBytes(call.read(buffer).address(), host, buffer.byteSize());
        event.finish(id, HOST_MEMORY, buffer.byteSize());
      }
      return call.whenDone();
    }
  }

  private static IllegalArgumentException mismatch(Object source, Object target) {
    return new IllegalArgumentException("source is " + source + ", but target is " + target);
  }

  private static void checkHostSide(
      String name, MemorySegment host, DeviceArray<?> view, Region block) {
    if (host.byteSize() != block.byteSize()) {
      throw new IllegalArgumentException(
          name + " has " + host.byteSize() + " bytes, but " + view + " has " + block.byteSize());
    }
  }

  /** {@return the elements in one run: where they are, or gathered into scratch memory} */
  static Region pack(Call call, Region block) {
    Region packed = landingFor(call, block);
    Moves.copy(call, block, packed);
    return packed;
  }

  /** {@return where one run of bytes can arrive for {@code block}: there, or in scratch memory} */
  static Region landingFor(Call call, Region block) {
    return block.isPacked() ? block : Region.scratch(call, block.kind(), block.shape());
  }
}
