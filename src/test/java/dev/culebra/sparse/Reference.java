package dev.culebra.sparse;

import dev.culebra.ComplexValue;
import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.util.Random;
import java.util.stream.IntStream;

/** A dense complex matrix that knows which entries are stored, with textbook loops over it. */
final class Reference {
  static final ComplexValue ZERO = new ComplexValue(0, 0);
  static final ComplexValue ONE = new ComplexValue(1, 0);

  final int rows;
  final int cols;
  private final ComplexValue[] entries;

  /** Gives an entry, or null if it is not stored. */
  interface Entries {
    ComplexValue at(int row, int col);
  }

  interface Positions {
    boolean has(int row, int col);
  }

  Reference(int rows, int cols, Entries source) {
    this.rows = rows;
    this.cols = cols;
    entries = new ComplexValue[rows * cols];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = source.at(i / cols, i % cols);
    }
  }

  /** Stores every value given, row by row. */
  static Reference of(int rows, int cols, double... values) {
    return new Reference(rows, cols, (i, j) -> new ComplexValue(values[i * cols + j], 0));
  }

  /** Small whole numbers, whose sums and products are exact in every precision. */
  static Reference random(ElementType<?> type, int rows, int cols, long seed, Positions stored) {
    Random random = new Random(seed);
    boolean complex = type.kind().isComplex();
    return new Reference(
        rows,
        cols,
        (i, j) ->
            stored.has(i, j)
                ? new ComplexValue(random.nextInt(-4, 5), complex ? random.nextInt(-4, 5) : 0)
                : null);
  }

  static Reference full(ElementType<?> type, int rows, int cols, long seed) {
    return random(type, rows, cols, seed, (_, _) -> true);
  }

  static Positions density(double share, long seed) {
    Random random = new Random(seed);
    return (_, _) -> random.nextDouble() < share;
  }

  static ComplexValue plus(ComplexValue a, ComplexValue b) {
    return new ComplexValue(a.re() + b.re(), a.im() + b.im());
  }

  static ComplexValue minus(ComplexValue a, ComplexValue b) {
    return new ComplexValue(a.re() - b.re(), a.im() - b.im());
  }

  static ComplexValue times(ComplexValue a, ComplexValue b) {
    return new ComplexValue(a.re() * b.re() - a.im() * b.im(), a.re() * b.im() + a.im() * b.re());
  }

  static ComplexValue conjugate(ComplexValue a) {
    return new ComplexValue(a.re(), -a.im());
  }

  static ComplexValue over(ComplexValue a, ComplexValue b) {
    return times(times(a, conjugate(b)), new ComplexValue(1 / (b.abs() * b.abs()), 0));
  }

  boolean has(int row, int col) {
    return entries[row * cols + col] != null;
  }

  ComplexValue get(int row, int col) {
    return has(row, col) ? entries[row * cols + col] : ZERO;
  }

  int nnz() {
    return places().length;
  }

  /** The stored entries' places, when the matrix is read row by row. */
  int[] places() {
    return IntStream.range(0, entries.length).filter(i -> entries[i] != null).toArray();
  }

  Reference where(Positions kept) {
    return new Reference(rows, cols, (i, j) -> has(i, j) && kept.has(i, j) ? get(i, j) : null);
  }

  Reference withDiagonal(ComplexValue value) {
    return new Reference(rows, cols, (i, j) -> i == j ? value : entries[i * cols + j]);
  }

  Reference transposed() {
    return new Reference(cols, rows, (i, j) -> entries[j * cols + i]);
  }

  Reference conjugated() {
    return new Reference(rows, cols, (i, j) -> has(i, j) ? conjugate(get(i, j)) : null);
  }

  Reference adjoint() {
    return transposed().conjugated();
  }

  Reference times(ComplexValue factor) {
    return new Reference(rows, cols, (i, j) -> has(i, j) ? times(factor, get(i, j)) : null);
  }

  Reference plus(Reference other) {
    return new Reference(
        rows,
        cols,
        (i, j) -> has(i, j) || other.has(i, j) ? plus(get(i, j), other.get(i, j)) : null);
  }

  Reference times(Reference other) {
    return new Reference(
        rows,
        other.cols,
        (i, j) -> {
          ComplexValue sum = null;
          for (int k = 0; k < cols; k++) {
            if (has(i, k) && other.has(k, j)) {
              sum = plus(sum == null ? ZERO : sum, times(get(i, k), other.get(k, j)));
            }
          }
          return sum;
        });
  }

  /** Gaussian elimination that drops fill: L below the diagonal, and U on and above it. */
  Reference ilu0(double tolerance, ComplexValue boost) {
    Reference f = where((_, _) -> true);
    for (int k = 0; k < rows; k++) {
      if (f.get(k, k).abs() <= tolerance) {
        f.entries[k * cols + k] = boost;
      }
      for (int i = k + 1; i < rows; i++) {
        if (f.has(i, k)) {
          f.entries[i * cols + k] = over(f.get(i, k), f.get(k, k));
          for (int j = k + 1; j < cols; j++) {
            if (f.has(i, j)) {
              f.entries[i * cols + j] = minus(f.get(i, j), times(f.get(i, k), f.get(k, j)));
            }
          }
        }
      }
    }
    return f;
  }

  /** The elements at some places, as an array of this type holds them. */
  double[] parts(ElementType<?> type, int[] places) {
    int width = type.kind().isComplex() ? 2 : 1;
    double[] parts = new double[places.length * width];
    for (int i = 0; i < parts.length; i++) {
      ComplexValue value = get(places[i / width] / cols, places[i / width] % cols);
      parts[i] = i % width == 0 ? value.re() : value.im();
    }
    return parts;
  }

  double[] denseParts(ElementType<?> type) {
    return parts(type, IntStream.range(0, entries.length).toArray());
  }

  <T extends Numeric<?>> HostCsr<T> toCsr(ElementType<T> type) {
    int[] places = places();
    int[] offsets = new int[rows + 1];
    for (int place : places) {
      offsets[place / cols + 1]++;
    }
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] += offsets[row];
    }
    int[] columns = IntStream.of(places).map(place -> place % cols).toArray();
    return HostCsr.of(type, rows, cols, offsets, columns, parts(type, places));
  }
}
