package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Makes matrices from users' arrays. Indices are copied first and the copy is checked, so nothing
 * that a user does meanwhile or afterwards can get a bad one past.
 */
public final class Imports {
  // What a check can find, worst first.
  private static final int BAD_OFFSET = 0;
  private static final int BAD_ROW = 1;
  private static final int BAD_INDEX = 2;
  private static final int UNSORTED = 3;

  private Imports() {}

  /** A user's compressed rows or columns, and the names that a message gives to the arrays. */
  public record Pattern(
      DeviceBuffer<?> offsets,
      String offsetsName,
      DeviceBuffer<?> indices,
      String indicesName,
      int base) {}

  /** A user's entries, in any order. */
  public record Triplets(
      long rows,
      long cols,
      DeviceBuffer<?> rowIndices,
      DeviceBuffer<?> columns,
      DeviceBuffer<?> values,
      int base) {}

  /** A checked copy, whose values are still to be filled, and whether its rows are in order. */
  record Checked(Csr matrix, boolean sorted) {}

  public static Csr upload(Job job, HostCsr<?> source) {
    Csr raw = Csr.temporary(job, source.rows(), source.cols(), source.nnz());
    Compressed target = raw.write(job.call());
    uploadIndices(job, source.rowOffsets(), raw.offsets);
    uploadIndices(job, source.columns(), raw.columns);
    HostValues.upload(job.stream(), source.values(), raw.values());
    Pattern pattern = new Pattern(raw.offsets, "rowOffsets", raw.columns, "columns", 0);
    return check(job, target, pattern) ? raw : sort(job, target);
  }

  private static void uploadIndices(Job job, int[] source, DeviceBuffer<?> target) {
    job.stream()
        .upload(
            target.type().kind() == ElementKind.I32
                ? MemorySegment.ofArray(source)
                : MemorySegment.ofArray(Arrays.stream(source).asLongStream().toArray()),
            target);
  }

  /** {@return the matrix with {@code lines} rows that the arrays describe} */
  public static Csr compressed(
      Job job, long lines, long across, Pattern pattern, DeviceBuffer<?> values) {
    requireLength("values", values, pattern.indices.length(), "one for each index");
    Values given = Strided.read(job.call(), values).values();
    Checked checked = checkedCopy(job, lines, across, pattern);
    Compressed target = checked.matrix.write(job.call());
    job.copy(given, target.values(), target.nnz());
    return checked.sorted ? checked.matrix : sort(job, target);
  }

  private static Csr sort(Job job, Compressed a) {
    return Assembly.build(
        job, a.rows(), a.cols(), Assembly.keysOf(job, a, false), a.valuesAsColumn());
  }

  static Checked checkedCopy(Job job, long lines, long across, Pattern pattern) {
    requireLength(pattern.offsetsName, pattern.offsets, lines + 1, "one more than " + lines);
    Csr raw = Csr.temporary(job, lines, across, pattern.indices.length());
    Compressed target = raw.write(job.call());
    Indices indices = read(job, pattern.indices);
    job.copy(read(job, pattern.offsets), -pattern.base, target.offsets(), lines + 1);
    job.copy(indices, -pattern.base, target.columns(), target.nnz());
    return new Checked(raw, check(job, target, pattern));
  }

  /** {@return whether the indices, which are valid if this returns, also ascend} */
  private static boolean check(Job job, Compressed copy, Pattern pattern) {
    long count = Math.max(copy.rows() + 1, copy.nnz());
    FailedCheck fault = FailedCheck.find(job, count, report -> new CheckCompressed(copy, report));
    if (fault == null || fault.kind() == UNSORTED) {
      return fault == null;
    }
    long at = fault.position();
    throw fault.kind() == BAD_OFFSET
        ? badOffset(job, pattern, at)
        : badIndex(job, pattern.indicesName, pattern.indices, at, pattern.base, copy.cols());
  }

  private static IllegalArgumentException badOffset(Job job, Pattern pattern, long at) {
    Indices offsets = read(job, pattern.offsets);
    long offset = job.fetch(offsets, at);
    long before = at == 0 ? offset : job.fetch(offsets, at - 1);
    long last = pattern.indices.length() + pattern.base;
    String found = pattern.offsetsName + " has " + offset + " at position " + at;
    return new IllegalArgumentException(
        offset < before
            ? found + ", a decrease from " + before
            : found + ", but must run from " + pattern.base + " to " + last);
  }

  private static IllegalArgumentException badIndex(
      Job job, String name, DeviceBuffer<?> indices, long at, int base, long size) {
    return new IllegalArgumentException(
        "%s has %d at position %d, but there are %d %s, counted from %d"
            .formatted(
                name,
                job.fetch(read(job, indices), at),
                at,
                size,
                name.equals("columns") ? "columns" : "rows",
                base));
  }

  public static Csr triplets(Job job, Triplets given) {
    Indices keys = keys(job, given, false);
    return Assembly.build(job, given.rows, given.cols, keys, Strided.of(given.values));
  }

  /** {@return the triplets' keys, for {@link Assembly}} It passes their values through the gate. */
  static Indices keys(Job job, Triplets given, boolean skipsNegative) {
    long count = given.values.length();
    requireLength("rowIndices", given.rowIndices, count, "one for each value");
    requireLength("columns", given.columns, count, "one for each value");
    Indices keys = Assembly.keys(job, given.rows, given.cols, count);
    Indices down = read(job, given.rowIndices);
    Indices across = read(job, given.columns);
    job.call().read(given.values);
    FailedCheck fault =
        FailedCheck.find(
            job,
            count,
            report ->
                new KeyTriplets(
                    down, across, given.base, skipsNegative, given.rows, given.cols, keys, report));
    if (fault != null) {
      throw fault.kind() == BAD_ROW
          ? badIndex(job, "rowIndices", given.rowIndices, fault.position(), given.base, given.rows)
          : badIndex(job, "columns", given.columns, fault.position(), given.base, given.cols);
    }
    return keys;
  }

  /** {@return a copy of a user's list of rows or columns, of which there are {@code size}} */
  static Indices checkedIndices(Job job, String name, DeviceBuffer<?> indices, long size) {
    Indices copy = job.indices(indices.length(), size);
    job.copy(read(job, indices), 0, copy, indices.length());
    FailedCheck fault =
        FailedCheck.find(job, indices.length(), report -> new CheckRange(copy, size, report));
    if (fault != null) {
      throw badIndex(job, name, indices, fault.position(), 0, size);
    }
    return copy;
  }

  public static Csr diagonal(Job job, DeviceVector<?> diagonal) {
    long n = diagonal.length();
    Strided given = Strided.read(job.call(), diagonal);
    Csr result = Csr.temporary(job, n, n, n);
    Compressed target = result.write(job.call());
    job.countUp(target.offsets(), n + 1);
    job.countUp(target.columns(), n);
    Moves.copy(job.call(), given, target.valuesAsColumn());
    return result;
  }

  /** Checks what the shape of any format must satisfy. */
  public static void requireShape(long rows, long cols, int base) {
    if (rows < 0 || cols < 0) {
      throw new IllegalArgumentException("a matrix cannot be " + rows + " x " + cols);
    }
    if (base != 0 && base != 1) {
      throw new IllegalArgumentException("base must be 0 or 1, not " + base);
    }
  }

  static void requireLength(String name, DeviceVector<?> vector, long length, String reason) {
    if (vector.length() != length) {
      throw new IllegalArgumentException(
          name + " has " + vector.length() + " elements, but needs " + length + ": " + reason);
    }
  }

  static boolean isWide(ElementType<?> indexType) {
    return switch (indexType.kind()) {
      case I32 -> false;
      case I64 -> true;
      default -> throw new IllegalArgumentException("indices must be I32 or I64, not " + indexType);
    };
  }

  private static Indices read(Job job, DeviceBuffer<?> indices) {
    return new Indices(job.call().read(indices).address(), isWide(indices.type()));
  }

  @Cpp(
      """
      enum { BAD_OFFSET = 0, BAD_INDEX = 2, UNSORTED = 3 };
      if (i <= a.rows) {
        index_t least = i == a.rows ? a.nnz : i == 0 ? 0 : a.offsets[i - 1];
        if (a.offsets[i] < least || a.offsets[i] > (i == 0 ? 0 : a.nnz)) report.add(BAD_OFFSET, i);
      }
      if (i < a.nnz) {
        index_t col = a.columns[i];
        if (col < 0 || col >= a.cols) report.add(BAD_INDEX, i);
        else if (i > 0 && col <= a.columns[i - 1] && a.offsets[a.row_of(i)] != i) report.add(UNSORTED, i);
      }
      """)
  private record CheckCompressed(Compressed a, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (i <= a.rows()) {
        long offset = a.start(i);
        long least = i == a.rows() ? a.nnz() : i == 0 ? 0 : a.start(i - 1);
        if (offset < least || offset > (i == 0 ? 0 : a.nnz())) {
          report.add(BAD_OFFSET, i);
        }
      }
      if (i < a.nnz()) {
        long col = a.columns().get(i);
        if (col < 0 || col >= a.cols()) {
          report.add(BAD_INDEX, i);
        } else if (i > 0 && col <= a.columns().get(i - 1) && a.start(a.rowOf(i)) != i) {
          report.add(UNSORTED, i);
        }
      }
    }
  }

  @Cpp(
      """
      enum { BAD_ROW = 1, BAD_INDEX = 2 };
      if (skipsNegative && (down[i] < 0 || across[i] < 0)) keys.set(i, rows * cols);
      else if (down[i] < base || down[i] - base >= rows) report.add(BAD_ROW, i);
      else if (across[i] < base || across[i] - base >= cols) report.add(BAD_INDEX, i);
      else keys.set(i, (down[i] - base) * cols + across[i] - base);
      """)
  private record KeyTriplets(
      Indices down,
      Indices across,
      long base,
      boolean skipsNegative,
      long rows,
      long cols,
      Indices keys,
      FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      long row = down.get(i) - base;
      long col = across.get(i) - base;
      if (skipsNegative && (down.get(i) < 0 || across.get(i) < 0)) {
        keys.set(i, rows * cols);
      } else if (row < 0 || row >= rows) {
        report.add(BAD_ROW, i);
      } else if (col < 0 || col >= cols) {
        report.add(BAD_INDEX, i);
      } else {
        keys.set(i, row * cols + col);
      }
    }
  }

  @Cpp("if (indices[i] < 0 || indices[i] >= size) report.add(0, i);\n")
  private record CheckRange(Indices indices, long size, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (indices.get(i) < 0 || indices.get(i) >= size) {
        report.add(0, i);
      }
    }
  }
}
