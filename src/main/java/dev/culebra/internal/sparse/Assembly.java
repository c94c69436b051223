package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.Sorted;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;

/**
 * Makes a matrix from entries in any order. An entry's key is its place when the matrix is read row
 * by row; one past the last place means that the entry is to be left out.
 */
final class Assembly {
  private Assembly() {}

  /** {@return scratch for the keys of {@code count} entries} */
  static Indices keys(Job job, long rows, long cols, long count) {
    if (rows > 0 && cols > (Long.MAX_VALUE - 1) / rows) {
      throw new IllegalArgumentException(
          "a " + rows + " x " + cols + " matrix is too large: rows x columns must be below 2^63");
    }
    return job.keys(count);
  }

  /** {@return the keys of a matrix's entries, in it or in its transpose} */
  static Indices keysOf(Job job, Compressed a, boolean transposed) {
    Indices keys = keys(job, a.rows(), a.cols(), a.nnz());
    job.run(a.nnz(), new KeyEntries(a, transposed, keys));
    return keys;
  }

  /** {@return the matrix, in which entries with one key are summed in the order given} */
  static Csr build(Job job, long rows, long cols, Indices keys, Strided values) {
    return build(job, rows, cols, sort(job, keys, values.rows(), rows * cols), values);
  }

  /** The keys are from 0 to {@code largest}. */
  static Sorted sort(Job job, Indices keys, long count, long largest) {
    boolean ascends =
        FailedCheck.find(job, count, report -> new CheckAscending(keys, report)) == null;
    return ascends ? Sorted.asGiven(job, keys, count) : Sorted.of(job, keys, count, largest);
  }

  static Csr build(Job job, long rows, long cols, Sorted sorted, Strided values) {
    long count = values.rows();
    Indices places = job.indices(count + 1, count);
    job.run(count, new MarkDistinct(sorted.keys(), rows * cols, places));
    Csr result = Csr.temporary(job, rows, cols, Counts.positions(job, places, count));
    Compressed target = result.write(job.call());
    job.run(count, new SumDuplicates(sorted, places, values, target));
    job.run(rows + 1, new FindRowStarts(sorted.keys(), count, places, target));
    return result;
  }

  @Cpp(
      """
      index_t row = a.row_of(i), col = a.columns[i];
      keys.set(i, transposed ? col * a.rows + row : row * a.cols + col);
      """)
  record KeyEntries(Compressed a, boolean transposed, Indices keys) implements Step {
    @Override
    public void at(long i) {
      long row = a.rowOf(i);
      long col = a.columns().get(i);
      keys.set(i, transposed ? col * a.rows() + row : row * a.cols() + col);
    }
  }

  @Cpp("if (i > 0 && keys[i] < keys[i - 1]) report.add(0, i);\n")
  private record CheckAscending(Indices keys, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (i > 0 && keys.get(i) < keys.get(i - 1)) {
        report.add(0, i);
      }
    }
  }

  @Cpp("marks.set(i, keys[i] < limit && (i == 0 || keys[i] != keys[i - 1]));\n")
  private record MarkDistinct(Indices keys, long limit, Indices marks) implements Step {
    @Override
    public void at(long i) {
      marks.set(i, keys.get(i) < limit && (i == 0 || keys.get(i) != keys.get(i - 1)) ? 1 : 0);
    }
  }

  @Cpp(
      """
      index_t place = places[i], key = sorted.keys[i];
      if (places[i + 1] == place) return;
      wide_t sum = to_wide(values.get(sorted.order[i], 0));
      LOOP for (index_t next = i + 1; next < values.rows && sorted.keys[next] == key; next++) {
        sum = sum + to_wide(values.get(sorted.order[next], 0));
      }
      target.columns.set(place, key % target.cols);
      target.values[place] = from_wide(sum);
      """)
  private record SumDuplicates(Sorted sorted, Indices places, Strided values, Compressed target)
      implements Step {
    @Override
    public void at(long i) {
      long place = places.get(i);
      if (places.get(i + 1) == place) {
        return;
      }
      long key = sorted.keys().get(i);
      Num sum = values.get(sorted.order().get(i), 0);
      for (long next = i + 1; next < values.rows() && sorted.keys().get(next) == key; next++) {
        sum = sum.plus(values.get(sorted.order().get(next), 0));
      }
      target.columns().set(place, key % target.cols());
      target.values().set(place, sum);
    }
  }

  @Cpp("target.offsets.set(i, places[keys.lower_bound(0, count, i * target.cols)]);\n")
  private record FindRowStarts(Indices keys, long count, Indices places, Compressed target)
      implements Step {
    @Override
    public void at(long row) {
      target.offsets().set(row, places.get(keys.lowerBound(0, count, row * target.cols())));
    }
  }
}
