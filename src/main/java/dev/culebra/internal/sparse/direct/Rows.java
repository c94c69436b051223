package dev.culebra.internal.sparse.direct;

import dev.culebra.HostCsr;
import java.util.Arrays;

/**
 * A square matrix in compressed rows, whose columns ascend.
 *
 * @param parts the doubles in a number: 1, or 2 if it is complex
 */
record Rows(int order, int parts, int[] offsets, int[] columns, double[] values) {
  /** Mirrored entries may differ by rounding: by so much of their diagonal entries' mean. */
  static final double MOST_ASYMMETRY = 1e-5;

  static Rows of(HostCsr<?> a) {
    Rows rows =
        new Rows(
            a.rows(), a.type().kind().isComplex() ? 2 : 1, a.rowOffsets(), a.columns(), a.values());
    for (int row = 0; row < rows.order; row++) {
      for (int entry = rows.offsets[row]; entry < rows.offsets[row + 1]; entry++) {
        if (!Double.isFinite(rows.size(entry))) {
          throw new IllegalArgumentException(
              "a is not finite in row %d, column %d (counted from 0)"
                  .formatted(row, rows.columns[entry]));
        }
      }
    }
    return rows;
  }

  double re(int entry) {
    return values[parts * entry];
  }

  double im(int entry) {
    return parts == 1 ? 0 : values[2 * entry + 1];
  }

  /** {@return the larger of an entry's parts, in magnitude} */
  double size(int entry) {
    return Math.max(Math.abs(re(entry)), Math.abs(im(entry)));
  }

  /** {@return the position of an entry, or a negative number} */
  int find(int row, int column) {
    return Arrays.binarySearch(columns, offsets[row], offsets[row + 1], column);
  }

  boolean hasPatternOf(Rows other) {
    return Arrays.equals(offsets, other.offsets) && Arrays.equals(columns, other.columns);
  }

  Rows scaled(Matching by) {
    double[] scaled = new double[values.length];
    for (int row = 0; row < order; row++) {
      for (int at = parts * offsets[row]; at < parts * offsets[row + 1]; at++) {
        scaled[at] =
            Math.scalb(
                values[at], by.rowPowers()[row] + by.columnPowers()[columns[at >> (parts - 1)]]);
      }
    }
    return with(scaled);
  }

  Rows with(double[] others) {
    return new Rows(order, parts, offsets, columns, others);
  }

  /** {@return the matrix whose row k is this one's {@code rows[k]}} */
  Rows permuted(int[] rows) {
    Rows moved =
        new Rows(
            order, parts, new int[order + 1], new int[columns.length], new double[values.length]);
    for (int k = 0; k < order; k++) {
      int from = offsets[rows[k]];
      int length = offsets[rows[k] + 1] - from;
      System.arraycopy(columns, from, moved.columns, moved.offsets[k], length);
      System.arraycopy(
          values, parts * from, moved.values, parts * moved.offsets[k], parts * length);
      moved.offsets[k + 1] = moved.offsets[k] + length;
    }
    return moved;
  }

  /** {@return 1 if this is a lower triangle, -1 if an upper one, and else 0} */
  int side() {
    boolean hasLower = false;
    boolean hasUpper = false;
    for (int row = 0; row < order; row++) {
      if (offsets[row] < offsets[row + 1]) {
        hasLower |= columns[offsets[row]] < row;
        hasUpper |= columns[offsets[row + 1] - 1] > row;
      }
    }
    return Boolean.compare(hasLower, hasUpper);
  }

  /** {@return the whole of a Hermitian matrix, of which this may be one triangle} */
  Rows hermitian() {
    Rows whole = side() == 0 ? this : mirrored();
    whole.requireHermitian();
    return whole;
  }

  private void requireHermitian() {
    double[] roots = new double[order];
    Arrays.setAll(roots, row -> find(row, row) < 0 ? 0 : Math.sqrt(size(find(row, row))));
    for (int row = 0; row < order; row++) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        int mirror = find(columns[entry], row);
        double gap =
            mirror < 0
                ? size(entry)
                : Math.abs(re(entry) - re(mirror)) + Math.abs(im(entry) + im(mirror));
        if (gap > MOST_ASYMMETRY * roots[row] * roots[columns[entry]]) {
          throw new IllegalArgumentException(
              "cholesky needs a Hermitian matrix, or one triangle of it, but the entry in row %d, column %d (counted from 0) does not match its mirror image; use lu"
                  .formatted(row, columns[entry]));
        }
      }
    }
  }

  private Rows mirrored() {
    int[] starts = new int[order + 1];
    for (int row = 0; row < order; row++) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        starts[row + 1]++;
        starts[columns[entry] + 1] += columns[entry] == row ? 0 : 1;
      }
    }
    Arrays.parallelPrefix(starts, Math::addExact);
    Rows whole =
        new Rows(
            order,
            parts,
            starts,
            new int[starts[order]],
            new double[Math.multiplyExact(parts, starts[order])]);
    int[] next = starts.clone();
    // In this order, each row's columns come out ascending.
    for (int row = 0; row < order; row++) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        whole.set(next[row]++, columns[entry], re(entry), im(entry));
        if (columns[entry] != row) {
          whole.set(next[columns[entry]]++, row, re(entry), -im(entry));
        }
      }
    }
    return whole;
  }

  private void set(int entry, int column, double re, double im) {
    columns[entry] = column;
    values[parts * entry + parts - 1] = im;
    values[parts * entry] = re;
  }

  /** Takes this times x from r, and adds the sizes of each row's terms to {@code terms}. */
  void subtractProduct(double[] x, double[] r, double[] terms) {
    for (int row = 0; row < order; row++) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        int at = parts * columns[entry];
        double re = re(entry) * x[at];
        if (parts == 2) {
          double im = re(entry) * x[at + 1] + im(entry) * x[at];
          re -= im(entry) * x[at + 1];
          r[2 * row + 1] -= im;
          terms[row] += Math.abs(im);
        }
        r[parts * row] -= re;
        terms[row] += Math.abs(re);
      }
    }
  }
}
