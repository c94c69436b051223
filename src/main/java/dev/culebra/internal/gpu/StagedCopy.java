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

  // The fastest sizes measured on a Hopper machine with 16 cores.
  private static final long UPLOAD_PIECE_BYTES = Staging.SLOT_BYTES / 2;
  private static final long DOWNLOAD_PIECE_BYTES = Staging.SLOT_BYTES;

  private final GpuStream stream;
  private final Staging staging;
  private final MemorySegment host;
  private final long address;
  private final long pieceBytes;
  private final int pieces;
  private final AtomicInteger claimed = new AtomicInteger();
  private final CountDownLatch unfinished;
  private volatile @Nullable Throwable failure;

  private record Arriving(int piece, Slot slot) {}

  private StagedCopy(GpuStream stream, MemorySegment host, long address, long pieceBytes) {
    this.pieceBytes = pieceBytes;
    this.stream = stream;
    this.staging = stream.device().staging;
    this.host = host;
    this.address = address;
    this.pieces = Math.toIntExact(Math.ceilDiv(host.byteSize(), pieceBytes));
    this.unfinished = new CountDownLatch(pieces);
  }

  static void upload(GpuStream stream, MemorySegment source, long target) {
    StagedCopy copy = new StagedCopy(stream, source, target, UPLOAD_PIECE_BYTES);
    copy.share(copy::sendPieces);
  }

  static void download(GpuStream stream, long source, MemorySegment target) {
    StagedCopy copy = new StagedCopy(stream, target, source, DOWNLOAD_PIECE_BYTES);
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
        MemorySegment.copy(host, offset(piece), slot.memory(), 0, size(piece));
        stream.copyBytes(slot.memory().address(), address + offset(piece), size(piece));
        slot.lastUse().record(stream);
      } catch (RuntimeException | Error e) {
        failure = e;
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
        stream.copyBytes(address + offset(piece), slot.memory().address(), size(piece));
        slot.lastUse().record(stream);
        next = new Arriving(piece, slot);
      } catch (RuntimeException | Error e) {
        failure = e;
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
          arriving.slot.memory(), 0, host, offset(arriving.piece), size(arriving.piece));
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    finish(arriving.slot);
  }

  private void finish(@Nullable Slot slot) {
    if (slot != null) {
      staging.giveBack(slot);
    }
    unfinished.countDown();
  }

  private long offset(int piece) {
    return piece * pieceBytes;
  }

  private long size(int piece) {
    return Math.min(pieceBytes, host.byteSize() - offset(piece));
  }
}
