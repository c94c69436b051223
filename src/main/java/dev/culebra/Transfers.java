package dev.culebra;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.Bits;
import dev.culebra.internal.Block;
import dev.culebra.internal.Call;
import dev.culebra.internal.Events;
import dev.culebra.internal.Views;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/** A stream's fills and copies. A matrix is on the host row by row. */
final class Transfers {
  private static final String HOST_MEMORY = "memory";

  private Transfers() {}

  static void fill(DeviceStream stream, DeviceMemory<?> target, Bits value) {
    try (Call call = Call.begin(stream)) {
      call.write(target);
      Block block = target.block();
      if (block.count() > 0) {
        Bits flip = conjugation(target);
        call.backend()
            .fill(
                block.prefersTranspose() ? block.transposed() : block,
                new Bits(value.low() ^ flip.low(), value.high() ^ flip.high()));
      }
    }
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
    DeviceBuffer<T> buffer = stream.allocate(type, source.byteSize() / type.byteSize());
    try {
      upload(stream, source, buffer);
      return buffer;
    } catch (RuntimeException | Error e) {
      buffer.close();
      throw e;
    }
  }

  static void upload(DeviceStream stream, MemorySegment source, DeviceMemory<?> target) {
    Block block = inHostOrder(target);
    checkHostSide("source", source, target, block);
    Events.Copy event = new Events.Copy();
    event.begin();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("upload");
      call.write(target);
      if (block.count() == 0) {
        return;
      }
      Block packed = isPacked(target, block) ? block : scratchLike(call, block);
      call.backend().upload(source, packed.address());
      if (!isPacked(target, block)) {
        copyBlocks(call, packed, block, conjugation(target));
      }
    }
    event.finish(HOST_MEMORY, stream.device().id(), block.byteSize());
  }

  static void download(DeviceStream stream, DeviceMemory<?> source, MemorySegment target) {
    Block block = inHostOrder(source);
    checkHostSide("target", target, source, block);
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("target is read-only");
    }
    Events.Copy event = new Events.Copy();
    event.begin();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("download");
      call.read(source);
      if (block.count() == 0) {
        return;
      }
      call.backend().download(pack(call, source, block).address(), target);
    }
    event.finish(stream.device().id(), HOST_MEMORY, block.byteSize());
  }

  static Bits read(DeviceStream stream, DeviceScalar<?> scalar) {
    MemorySegment words = MemorySegment.ofArray(new long[2]);
    download(stream, scalar, words.asSlice(0, scalar.type.byteSize()));
    return new Bits(words.getAtIndex(JAVA_LONG, 0), words.getAtIndex(JAVA_LONG, 1));
  }

  static void copy(DeviceStream stream, DeviceMemory<?> source, DeviceMemory<?> target) {
    Block from = source.block();
    Block to = target.block();
    if (source.type != target.type || from.rows() != to.rows() || from.columns() != to.columns()) {
      throw mismatch(source, target);
    }
    Events.Copy event = new Events.Copy();
    event.begin();
    if (source.allocation.device() == target.allocation.device()) {
      copyWithin(stream, source, target);
    } else {
      CrossDeviceCopy.run(stream, source, target);
    }
    event.finish(
        source.allocation.device().toString(),
        target.allocation.device().toString(),
        to.byteSize());
  }

  private static void copyWithin(
      DeviceStream stream, DeviceMemory<?> source, DeviceMemory<?> target) {
    boolean flips = isConjugated(source) != isConjugated(target);
    boolean same = source.block().equals(target.block());
    if (!same) {
      Views.requireDisjoint("target", target, "source", source);
    }
    try (Call call = Call.begin(stream)) {
      call.write(target);
      call.read(source);
      if (target.block().count() > 0 && (flips || !same)) {
        Bits flip = flips ? Bits.imaginarySign(target.type.byteSize()) : Bits.ZERO;
        copyBlocks(call, source.block(), target.block(), flip);
      }
    }
  }

  static CompletableFuture<Void> copyAsync(
      DeviceStream stream, PinnedBuffer<?> pinned, DeviceBuffer<?> buffer, boolean toDevice) {
    if (pinned.type() != buffer.type || pinned.length() != buffer.length()) {
      throw toDevice ? mismatch(pinned, buffer) : mismatch(buffer, pinned);
    }
    Events.Copy event = new Events.Copy();
    event.begin();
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
      return call.backend().whenDone();
    }
  }

  private static IllegalArgumentException mismatch(Object source, Object target) {
    return new IllegalArgumentException("source is " + source + ", but target is " + target);
  }

  private static void checkHostSide(
      String name, MemorySegment host, DeviceMemory<?> view, Block block) {
    if (host.byteSize() != block.byteSize()) {
      throw new IllegalArgumentException(
          name + " has " + host.byteSize() + " bytes, but " + view + " has " + block.byteSize());
    }
  }

  static Block inHostOrder(DeviceMemory<?> view) {
    return view instanceof DeviceMatrix<?> ? view.block().transposed() : view.block();
  }

  static boolean isPacked(DeviceMemory<?> view, Block block) {
    return block.isContiguous() && !isConjugated(view);
  }

  /** {@return the view's elements in one run: where they are, or gathered into scratch memory} */
  static Block pack(Call call, DeviceMemory<?> view, Block block) {
    if (isPacked(view, block)) {
      return block;
    }
    Block packed = scratchLike(call, block);
    copyBlocks(call, block, packed, conjugation(view));
    return packed;
  }

  static Block scratchLike(Call call, Block block) {
    return Block.contiguous(
        call.scratch(block.byteSize()).address(), block.width(), block.rows(), block.columns());
  }

  static void copyBlocks(Call call, Block source, Block target, Bits flip) {
    if (target.prefersTranspose()) {
      call.backend().copy(source.transposed(), target.transposed(), flip);
    } else {
      call.backend().copy(source, target, flip);
    }
  }

  private static boolean isConjugated(DeviceMemory<?> view) {
    return view instanceof DeviceMatrix<?> matrix && matrix.isConjugated();
  }

  static Bits conjugation(DeviceMemory<?> view) {
    return isConjugated(view) ? Bits.imaginarySign(view.type.byteSize()) : Bits.ZERO;
  }
}
