package dev.culebra.internal.krylov;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.culebra.internal.element.Num;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The host's passes over vectors. As on a GPU, arithmetic is in double, and sums are added in an
 * order that does not depend on the threads.
 */
final class HostVectors {
  /** Real numbers that are worked on at once; they stay in the first-level cache. */
  private static final int PIECE = 1024;

  /** Two pieces for each thread. Allocating them would make as much garbage as the vectors hold. */
  private static final ThreadLocal<double[][]> SCRATCH =
      ThreadLocal.withInitial(() -> new double[2][PIECE]);

  private final boolean complex;
  private final long parts;

  record Term(Num factor, Values vector) {}

  HostVectors(long length, boolean complex) {
    this.complex = complex;
    this.parts = complex ? 2 * length : length;
  }

  private int count() {
    return Math.toIntExact(Math.ceilDiv(parts, PIECE));
  }

  private void eachPiece(IntConsumer work) {
    Chunks.share(
        count(),
        parts,
        (from, to) -> {
          for (long piece = from; piece < to; piece++) {
            work.accept((int) piece);
          }
        });
  }

  private int size(int piece) {
    return (int) Math.min(PIECE, parts - (long) piece * PIECE);
  }

  /** Pads with zeros. Loops over arrays are vectorised, and those over native memory are not. */
  private double[] load(Values vector, int piece, double[] into) {
    int size = size(piece);
    Arrays.fill(into, size, PIECE, 0);
    long first = (long) piece * PIECE;
    if (vector.precision().isSingle()) {
      for (int i = 0; i < size; i++) {
        into[i] = vector.part(first + i);
      }
    } else {
      MemorySegment.copy(ALL, JAVA_DOUBLE, vector.address() + first * Double.BYTES, into, 0, size);
    }
    return into;
  }

  private void store(double[] from, Values vector, int piece) {
    int size = size(piece);
    long first = (long) piece * PIECE;
    if (vector.precision().isSingle()) {
      for (int i = 0; i < size; i++) {
        vector.setPart(first + i, from[i]);
      }
    } else {
      MemorySegment.copy(from, 0, ALL, JAVA_DOUBLE, vector.address() + first * Double.BYTES, size);
    }
  }

  void combine(List<Term> terms, Values target) {
    eachPiece(
        piece -> {
          double[] sums = SCRATCH.get()[0];
          double[] operand = SCRATCH.get()[1];
          Arrays.fill(sums, 0);
          terms.forEach(term -> add(term.factor, load(term.vector, piece, operand), sums));
          store(sums, target, piece);
        });
  }

  private void add(Num factor, double[] x, double[] sums) {
    double re = factor.re();
    double im = factor.im();
    for (int i = 0; i < sums.length; i++) {
      sums[i] += re * x[i];
    }
    for (int i = 0; complex && i < sums.length; i += 2) {
      sums[i] -= im * x[i + 1];
      sums[i + 1] += im * x[i];
    }
  }

  /** {@return the inner product of each of {@code conjugated} with {@code other}} */
  Num[] dots(List<Values> conjugated, Values other) {
    Num[] sums = new Num[conjugated.size()];
    Arrays.fill(sums, Num.ZERO);
    Num[][] byPiece = new Num[count()][];
    eachPiece(piece -> byPiece[piece] = dots(conjugated, other, piece));
    for (Num[] shares : byPiece) {
      Arrays.setAll(sums, j -> sums[j].plus(shares[j]));
    }
    return sums;
  }

  private Num[] dots(List<Values> conjugated, Values other, int piece) {
    double[] b = load(other, piece, SCRATCH.get()[0]);
    double[] a = SCRATCH.get()[1];
    return conjugated.stream().map(vector -> dot(load(vector, piece, a), b)).toArray(Num[]::new);
  }

  private Num dot(double[] a, double[] b) {
    double re = 0;
    double im = 0;
    // In fours, so that few additions wait for the one before.
    for (int i = 0; i < a.length; i += 4) {
      re += (a[i] * b[i] + a[i + 1] * b[i + 1]) + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
    }
    for (int i = 0; complex && i < a.length; i += 2) {
      im += a[i] * b[i + 1] - a[i + 1] * b[i];
    }
    return new Num(re, im);
  }
}
