package dev.culebra.io;

import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Turns triplets into CSR on every core, reusing their arrays: it needs 4 more bytes an entry. */
final class CsrAssembler {
  private static final int MIN_ENTRIES_PER_TASK = 1 << 16;
  private static final int SHORT_ROW = 32;

  private final int size;
  private final int width;
  private final int rows;
  private final int tasks;
  private final int[] offsets;
  private int[] columns;
  private double[] values;

  private CsrAssembler(Triplets entries, int rows) {
    this.size = entries.size;
    this.width = entries.width;
    this.rows = rows;
    this.tasks =
        Math.clamp(size / MIN_ENTRIES_PER_TASK, 1, Runtime.getRuntime().availableProcessors());
    this.offsets = new int[rows + 1];
    this.columns = entries.columns;
    this.values = entries.values;
  }

  /** {@return the heap that the triplets and their assembly take} */
  static long bytesNeeded(long rows, long entries, int width) {
    return entries * (3L * Integer.BYTES + (long) width * Double.BYTES) + rows * Integer.BYTES;
  }

  /** Consumes the triplets, whose arrays must be exactly full. */
  static <T extends Numeric<?>> HostCsr<T> assemble(
      ElementType<T> type, int rows, int cols, Triplets entries) {
    var csr = new CsrAssembler(entries, rows);
    csr.groupByRow(entries.rows);
    entries.rows = new int[0];
    entries.columns = new int[0];
    entries.values = new double[0];
    if (csr.sortRows()) {
      csr.sumDuplicates();
    }
    return HostCsr.of(type, rows, cols, csr.offsets, csr.columns, csr.values);
  }

  /** A stable counting sort, unless the rows are in order already. */
  private void groupByRow(int[] rowOf) {
    var shuffled = new AtomicBoolean();
    split(
        size,
        tasks,
        (_, from, to) -> {
          int k = Math.max(1, from);
          while (k < to && rowOf[k - 1] <= rowOf[k]) {
            k++;
          }
          shuffled.compareAndSet(false, k < to);
        });
    if (shuffled.get()) {
      int[] spare = new int[size];
      replaceRowsByTargets(rowOf, size >= rows ? spare : new int[rows]);
      permute(rowOf, spare);
      return;
    }
    split(
        size,
        tasks,
        (_, from, to) -> {
          int row = from == 0 ? 0 : rowOf[from - 1];
          for (int k = from; k < to; k++) {
            while (row < rowOf[k]) {
              offsets[++row] = k;
            }
          }
        });
    Arrays.fill(offsets, size == 0 ? 0 : rowOf[size - 1] + 1, rows + 1, size);
  }

  /** Each task counts its share of the entries into its own stretch of {@code counts}. */
  private void replaceRowsByTargets(int[] rowOf, int[] counts) {
    int counters = Math.min(tasks, counts.length / rows);
    countInto(counts, counters, rowOf, false);
    // Each count becomes the place of its first entry: within the row, and then in the matrix.
    split(
        rows,
        tasks,
        (_, from, to) -> {
          for (int task = 0; task < counters; task++) {
            for (int row = from; row < to; row++) {
              int count = counts[task * rows + row];
              counts[task * rows + row] = offsets[row + 1];
              offsets[row + 1] += count;
            }
          }
        });
    for (int row = 0; row < rows; row++) {
      offsets[row + 1] += offsets[row];
    }
    split(
        counters,
        counters,
        (task, _, _) -> {
          for (int row = 0; row < rows; row++) {
            counts[task * rows + row] += offsets[row];
          }
        });
    countInto(counts, counters, rowOf, true);
  }

  private void countInto(int[] counts, int counters, int[] rowOf, boolean replace) {
    split(
        size,
        counters,
        (task, from, to) -> {
          int base = task * rows;
          for (int k = from; k < to; k++) {
            int before = counts[base + rowOf[k]]++;
            if (replace) {
              rowOf[k] = before;
            }
          }
        });
  }

  /** Values move 32 bits at a time through the old columns, in place of a second array of them. */
  private void permute(int[] targets, int[] spare) {
    int[] scratch = columns;
    split(
        size,
        tasks,
        (_, from, to) -> {
          for (int k = from; k < to; k++) {
            spare[targets[k]] = scratch[k];
          }
        });
    columns = spare;
    double[] parts = values;
    for (int word = 0; word < 2 * width; word++) {
      int part = word / 2;
      split(
          size,
          tasks,
          (_, from, to) -> {
            for (int k = from; k < to; k++) {
              scratch[targets[k]] = (int) Double.doubleToRawLongBits(parts[k * width + part]);
            }
          });
      // Moved bits enter at the top, which brings the other half down for the next round.
      split(
          size,
          tasks,
          (_, from, to) -> {
            for (int k = from; k < to; k++) {
              long bits = Double.doubleToRawLongBits(parts[k * width + part]);
              parts[k * width + part] =
                  Double.longBitsToDouble(bits >>> 32 | (long) scratch[k] << 32);
            }
          });
    }
  }

  /** Sorts each row stably by column, and says whether any column repeats. */
  private boolean sortRows() {
    var repeats = new AtomicBoolean();
    split(
        rows,
        tasks,
        (_, from, to) -> {
          var sorter = new RowSorter();
          for (int row = from; row < to; row++) {
            if (!ascends(row)) {
              sorter.sort(offsets[row], offsets[row + 1]);
              if (!ascends(row)) {
                repeats.setPlain(true);
              }
            }
          }
        });
    return repeats.get();
  }

  private boolean ascends(int row) {
    for (int k = offsets[row] + 1; k < offsets[row + 1]; k++) {
      if (columns[k - 1] >= columns[k]) {
        return false;
      }
    }
    return true;
  }

  /** Sorts keys of column and position, then moves the values to match. */
  private final class RowSorter {
    private long[] keys = new long[SHORT_ROW];
    private double[] moved = new double[SHORT_ROW];

    void sort(int start, int stop) {
      int length = stop - start;
      if (length > keys.length) {
        keys = new long[length];
        moved = new double[length];
      }
      if (length <= SHORT_ROW) {
        rank(start, length);
      } else {
        for (int k = 0; k < length; k++) {
          keys[k] = key(start, k);
        }
        Arrays.sort(keys, 0, length);
      }
      for (int part = 0; part < width; part++) {
        for (int k = 0; k < length; k++) {
          moved[k] = values[(start + (int) keys[k]) * width + part];
        }
        for (int k = 0; k < length; k++) {
          values[(start + k) * width + part] = moved[k];
          columns[start + k] = (int) (keys[k] >>> 32);
        }
      }
    }

    /** Counting smaller keys has no branch to mispredict, so it beats a sort on a short row. */
    private void rank(int start, int length) {
      for (int k = 0; k < length; k++) {
        long key = key(start, k);
        int smaller = 0;
        for (int other = 0; other < length; other++) {
          smaller += (int) ((key(start, other) - key) >>> 63);
        }
        keys[smaller] = key;
      }
    }

    private long key(int start, int position) {
      return (long) columns[start + position] << 32 | position;
    }
  }

  /** Adds each repeat to the entry before it, and closes the gaps a whole run at a time. */
  private void sumDuplicates() {
    int removed = 0;
    int runStart = 0;
    int rowStart = 0;
    for (int row = 0; row < rows; row++) {
      int rowEnd = offsets[row + 1];
      for (int k = rowStart + 1; k < rowEnd; k++) {
        if (columns[k] == columns[k - 1]) {
          moveBack(runStart, k, removed++);
          runStart = k + 1;
          for (int part = 0; part < width; part++) {
            values[(k - removed) * width + part] += values[k * width + part];
          }
        }
      }
      offsets[row + 1] = rowEnd - removed;
      rowStart = rowEnd;
    }
    moveBack(runStart, size, removed);
    columns = Arrays.copyOf(columns, size - removed);
    values = Arrays.copyOf(values, (size - removed) * width);
  }

  private void moveBack(int from, int to, int distance) {
    System.arraycopy(columns, from, columns, from - distance, to - from);
    System.arraycopy(values, from * width, values, (from - distance) * width, (to - from) * width);
  }

  private interface Share {
    void run(int task, int from, int to);
  }

  private static void split(long count, int tasks, Share share) {
    IntStream.range(0, tasks)
        .parallel()
        .forEach(t -> share.run(t, (int) (count * t / tasks), (int) (count * (t + 1) / tasks)));
  }
}
