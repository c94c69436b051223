package dev.culebra.internal.gpu;

/**
 * How a staged copy is cut: {@code large} pieces of {@code largeBytes}, then the rest in pieces of
 * {@code smallBytes}. The sizes are the fastest measured on a Hopper machine with 16 cores.
 */
record Pieces(long byteSize, long large, long largeBytes, long smallBytes) {
  /** The last round is cut finer, so that the threads end together and the bus soon after them. */
  static Pieces ofUpload(long byteSize) {
    long largeBytes = Staging.SLOT_BYTES / 2;
    return new Pieces(
        byteSize, Math.max(0, byteSize / largeBytes - Staging.THREADS), largeBytes, largeBytes / 2);
  }

  static Pieces ofDownload(long byteSize) {
    return new Pieces(byteSize, 0, Staging.SLOT_BYTES, Staging.SLOT_BYTES);
  }

  int count() {
    return Math.toIntExact(large + Math.ceilDiv(byteSize - large * largeBytes, smallBytes));
  }

  long offset(int piece) {
    return Math.min(piece, large) * largeBytes + Math.max(0, piece - large) * smallBytes;
  }

  long size(int piece) {
    return Math.min(offset(piece + 1), byteSize) - offset(piece);
  }
}
