package dev.culebra.internal.gpu;

import dev.culebra.internal.gpu.Staging.Slot;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One copy between a user's segment and the device, in pieces through pinned slots. While the bus
 * carries one piece, threads fill or drain others. The segment never reaches native code, so
 * closing it meanwhile is an ordinary exception.
 */
final class StagedCopy {
  /** Never started: only a confined segment is out of its reach. */
  private static final Thread STRANGER = Thread.ofVirtual().unstarted(() -> {});

  private final GpuStream stream;
  private final Staging staging;
  private final MemorySegment host;
  private final long address;
  private final Pieces cut;
  private final int pieces;
  private final AtomicInteger claimed = new AtomicInteger();
  private final CountDownLatch unfinished;
  private volatile @Nullable Throwable failure;

  private record Arriving(int piece, Slot slot) {}

  private StagedCopy(GpuStream stream, MemorySegment host, long address, Pieces cut) {
    this.cut = cut;
    this.stream = stream;
    this.staging = stream.device().staging;
    this.host = host;
    this.address = address;
    this.pieces = cut.count();
    this.unfinished = new CountDownLatch(pieces);
  }

  static void upload(GpuStream stream, MemorySegment source, long target) {
    StagedCopy copy = new StagedCopy(stream, source, target, Pieces.ofUpload(source.byteSize()));
    copy.share(copy::sendPieces);
  }

  static void download(GpuStream stream, long source, MemorySegment target) {
    StagedCopy copy = new StagedCopy(stream, target, source, Pieces.ofDownload(target.byteSize()));
    if (copy.pieces > 1 || copy.staging.isCrowded()) {
      // Slots are shared, so they should not sit behind this stream's slow work.
      stream.synchronize();
    }
    copy.share(copy::receivePieces);
  }

  private void share(Runnable worker) {
    int threads = host.isAccessibleBy(STRANGER) ? Math.min(Staging.THREADS, pieces) : 1;
    try {
      for (int i = 1; i < threads; i++) {
        staging.help(worker);
      }
    } finally {
      worker.run();
      if (unfinished.getCount() > 0) {
        Uninterruptibly.run(unfinished::await);
      }
    }
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    stream.activate();
  }

  /** {@return the next piece, or -1} After a failure, the rest are written off. */
  private int claim() {
    for (int piece = claimed.getAndIncrement(); piece < pieces; piece = claimed.getAndIncrement()) {
      if (failure == null) {
        return piece;
      }
      unfinished.countDown();
    }
    return -1;
  }

  private void sendPieces() {
    for (int piece = claim(); piece >= 0; piece = claim()) {
      Slot slot = null;
      try {
        slot = staging.take();
        MemorySegment.copy(host, cut.offset(piece), slot.memory(), 0, cut.size(piece));
        stream.copyBytes(slot.memory().address(), address + cut.offset(piece), cut.size(piece));
        slot.lastUse().record(stream);
      } catch (RuntimeException | Error e) {
        fail(e);
      }
      finish(slot);
    }
  }

  /** Each piece is asked for before the one before it is drained, if a second slot is free. */
  private void receivePieces() {
    Arriving previous = null;
    for (int piece = claim(); piece >= 0; piece = claim()) {
      Slot slot = null;
      Arriving next = null;
      try {
        slot = staging.tryTake();
        if (slot == null) {
          drain(previous);
          previous = null;
          slot = staging.take();
        }
        stream.copyBytes(address + cut.offset(piece), slot.memory().address(), cut.size(piece));
        slot.lastUse().record(stream);
        next = new Arriving(piece, slot);
      } catch (RuntimeException | Error e) {
        fail(e);
        finish(slot);
      }
      drain(previous);
      previous = next;
    }
    drain(previous);
  }

  private void drain(@Nullable Arriving arriving) {
    if (arriving == null) {
      return;
    }
    try {
      arriving.slot.lastUse().await();
      MemorySegment.copy(
          arriving.slot.memory(), 0, host, cut.offset(arriving.piece), cut.size(arriving.piece));
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    finish(arriving.slot);
  }

  /** A piece may be queued with no event behind it, and its slot is about to be another's. */
  private void fail(Throwable e) {
    failure = e;
    stream.device().core().drain(stream);
  }

  private void finish(@Nullable Slot slot) {
    if (slot != null) {
      staging.giveBack(slot);
    }
    unfinished.countDown();
  }
}
