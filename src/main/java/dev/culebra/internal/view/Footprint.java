package dev.culebra.internal.view;

import java.math.BigInteger;

/**
 * The bytes that a view covers: {@code runs} runs of {@code runBytes}, {@code pitch} apart. Two
 * rows of one matrix interleave without overlapping, so comparing their ends is not enough.
 */
public record Footprint(long start, long runBytes, long runs, long pitch) {
  public static Footprint of(Strided view) {
    Strided walk = view.prefersTranspose() ? view.transposed() : view;
    int width = walk.width();
    if (walk.isContiguous() || walk.count() == 0) {
      return new Footprint(walk.address(), walk.byteSize(), 1, walk.byteSize());
    }
    if (walk.cols() > 1) {
      return new Footprint(
          walk.address(), walk.rows() * width, walk.cols(), walk.colStep() * width);
    }
    long lowest = walk.address() - Strided.origin(walk.rows(), walk.rowStep()) * width;
    return new Footprint(lowest, width, walk.rows(), Math.abs(walk.rowStep()) * width);
  }

  private long end() {
    return start + (runs - 1) * pitch + runBytes;
  }

  public boolean overlaps(Footprint other) {
    if (runBytes == 0 || other.runBytes == 0 || end() <= other.start || other.end() <= start) {
      return false;
    }
    if (runs > other.runs) {
      return other.overlaps(this);
    }
    if (runs == 1) {
      return other.touches(start, runBytes);
    }
    long period = pitch == other.pitch ? pitch : gcd(pitch, other.pitch);
    long phase = Math.floorMod(other.start - start, period);
    if (phase >= runBytes && phase + other.runBytes <= period) {
      return false;
    }
    for (long run = Math.max(0, (other.start - start) / pitch); run < runs; run++) {
      if (other.touches(start + run * pitch, runBytes)) {
        return true;
      }
    }
    return false;
  }

  private boolean touches(long from, long bytes) {
    long firstEndingAfter = Math.max(0, Math.floorDiv(from - start - runBytes, pitch) + 1);
    return firstEndingAfter < runs && start + firstEndingAfter * pitch < from + bytes;
  }

  private static long gcd(long a, long b) {
    return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).longValue();
  }
}
