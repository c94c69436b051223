package dev.culebra.io;

import dev.culebra.io.MatrixMarket.Symmetry;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A growing list of entries, 0-based and in the file's order. */
final class Triplets {
  private static final int LARGE = 1 << 20;

  /** Doubles in one value: 2 if it is complex. */
  final int width;

  int size;
  int[] rows = {};
  int[] columns = {};
  double[] values = {};

  Triplets(int width) {
    this.width = width;
  }

  void reserve(int capacity) {
    if (capacity > rows.length) {
      Stream<Runnable> steps =
          Stream.of(
              () -> values = Arrays.copyOf(values, capacity * width),
              () -> rows = Arrays.copyOf(rows, capacity),
              () -> columns = Arrays.copyOf(columns, capacity));
      // Fresh arrays are cleared side by side. Copies go in turn, so that each frees its old array.
      ((size == 0 && capacity > LARGE) ? steps.parallel() : steps).forEach(Runnable::run);
    }
  }

  void add(int row, int column, double real, double imaginary) {
    if (size == rows.length) {
      reserve(Math.max(256, 2 * size));
    }
    rows[size] = row;
    columns[size] = column;
    values[size * width] = real;
    if (width == 2) {
      values[2 * size + 1] = imaginary;
    }
    size++;
  }

  /** Appends entries. The arrays double up to exactly {@code total}, so no trimming is needed. */
  void addAll(Triplets more, int total) {
    int capacity = total;
    while (capacity / 2 > size + more.size) {
      capacity /= 2;
    }
    reserve(capacity);
    System.arraycopy(more.rows, 0, rows, size, more.size);
    System.arraycopy(more.columns, 0, columns, size, more.size);
    System.arraycopy(more.values, 0, values, size * width, more.size * width);
    size += more.size;
  }

  /** Gives each value of an array file the position that its order implies. */
  void placeByColumns(Header header) {
    int entry = 0;
    for (int column = 0; entry < size; column++) {
      for (int row = Header.firstRow(header.symmetry(), column); row < header.rows(); row++) {
        rows[entry] = row;
        columns[entry++] = column;
      }
    }
  }

  long countOffDiagonal() {
    return IntStream.range(0, size).filter(k -> rows[k] != columns[k]).count();
  }

  /** Adds the mirror image of each entry off the diagonal, which makes {@code total} entries. */
  void mirror(Symmetry symmetry, int total) {
    reserve(total);
    int stored = size;
    for (int k = 0; k < stored; k++) {
      if (rows[k] != columns[k]) {
        double imaginary = width == 2 ? symmetry.sign(1) * values[2 * k + 1] : 0;
        add(columns[k], rows[k], symmetry.sign(0) * values[k * width], imaginary);
      }
    }
  }

  /** Describes a position that is stored together with its mirror image, if there is one. */
  Optional<String> findMirroredPair() {
    long[] above =
        IntStream.range(0, size)
            .filter(k -> rows[k] < columns[k])
            .mapToLong(k -> (long) rows[k] << 32 | columns[k])
            .sorted()
            .toArray();
    return IntStream.range(0, size)
        .filter(k -> Arrays.binarySearch(above, (long) columns[k] << 32 | rows[k]) >= 0)
        .mapToObj(k -> "(%1$d, %2$d) and (%2$d, %1$d)".formatted(rows[k] + 1, columns[k] + 1))
        .findFirst();
  }
}
