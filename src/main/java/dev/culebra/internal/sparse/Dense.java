package dev.culebra.internal.sparse;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import java.lang.foreign.MemorySegment;

/**
 * A dense view that came through the gate; a vector is one column.
 *
 * @param origin where element (0, 0) is
 * @param rowStep the elements from one row to the next, which may be negative
 */
public record Dense(
    Values origin, long rows, long cols, long rowStep, long colStep, boolean conjugated) {
  /** cuSPARSE reads and writes dense operands 16 bytes at a time. */
  private static final int VENDOR_ALIGNMENT = 16;

  static Dense read(Call call, DeviceMemory<?> view) {
    return of(call.read(view), view);
  }

  static Dense write(Call call, DeviceMemory<?> view) {
    return of(call.write(view), view);
  }

  public static Dense of(MemorySegment lowest, DeviceMemory<?> view) {
    Values values = new Values(lowest.address(), Precision.of(view.type()));
    return switch (view) {
      case DeviceScalar<?> _ -> packed(values, 1, 1);
      case DeviceVector<?> v ->
          new Dense(values.from(firstOf(v)), v.length(), 1, v.stride(), v.length(), false);
      case DeviceMatrix<?> m when m.isRowMajor() ->
          new Dense(values, m.rows(), m.cols(), m.leadingDimension(), 1, m.isConjugated());
      case DeviceMatrix<?> m ->
          new Dense(values, m.rows(), m.cols(), 1, m.leadingDimension(), m.isConjugated());
    };
  }

  /** {@return how many elements past its lowest address a vector starts} */
  public static long firstOf(DeviceVector<?> vector) {
    return vector.stride() < 0 ? (1 - vector.length()) * vector.stride() : 0;
  }

  /** {@return the rows of a matrix, or the length of a vector} */
  static long rowsOf(DeviceMemory<?> view) {
    return view instanceof DeviceMatrix<?> m ? m.rows() : ((DeviceVector<?>) view).length();
  }

  static long colsOf(DeviceMemory<?> view) {
    return view instanceof DeviceMatrix<?> m ? m.cols() : 1;
  }

  /** {@return a view of columns that follow each other with no gap} */
  static Dense packed(Values values, long rows, long cols) {
    return new Dense(values, rows, cols, 1, rows, false);
  }

  public static boolean isAligned(long address) {
    return address % VENDOR_ALIGNMENT == 0;
  }

  /** {@return whether a vendor can take this as it is, as contiguous columns} */
  boolean isPacked() {
    return !conjugated
        && rowStep == 1
        && (cols == 1 || colStep == rows)
        && isAligned(origin.address());
  }

  /** {@return whether a view of the same shape has each element in the same place} */
  boolean isSameView(Dense other) {
    return origin.address() == other.origin.address()
        && rowStep == other.rowStep
        && colStep == other.colStep
        && conjugated == other.conjugated;
  }

  long count() {
    return rows * cols;
  }

  public Dense transposed() {
    return new Dense(origin, cols, rows, colStep, rowStep, conjugated);
  }

  public Dense conjugatedIf(boolean condition) {
    return new Dense(origin, rows, cols, rowStep, colStep, conjugated != condition);
  }

  Dense rows(long first, long count) {
    return new Dense(origin.from(first * rowStep), count, cols, rowStep, colStep, conjugated);
  }

  public Dense columns(long first, long count) {
    return transposed().rows(first, count).transposed();
  }

  public Num get(long row, long col) {
    return origin.get(row * rowStep + col * colStep).conjugatedIf(conjugated);
  }

  public void set(long row, long col, Num value) {
    origin.set(row * rowStep + col * colStep, value.conjugatedIf(conjugated));
  }
}
