package dev.culebra.internal.view;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.MemorySegment;

/**
 * A vector or matrix in a device's memory, for the length of one call. A vector is one column. Only
 * the host can get and set.
 *
 * @param address where element (0, 0) is
 * @param rowStep the elements from one row to the next; it may be negative, or 0 to repeat one
 */
@Cpp(
    """
    METHOD scalar_t get(index_t row, index_t col) const {
      scalar_t value = ((const scalar_t*)address)[row * rowStep + col * colStep];
      return conjugated ? conjugate(value) : value;
    }
    METHOD void set(index_t row, index_t col, scalar_t value) const {
      ((scalar_t*)address)[row * rowStep + col * colStep] = conjugated ? conjugate(value) : value;
    }
    """)
public record Strided(
    ElementKind kind,
    long address,
    long rows,
    long cols,
    long rowStep,
    long colStep,
    boolean conjugated) {
  /** Stands for an operand that is left out, such as the values of a sort of keys. */
  public static final Strided NONE = packed(ElementKind.U8, 0, 0, 1);

  /** cuSPARSE and our own kernels read and write 16 bytes at a time. */
  private static final int VECTOR_BYTES = 16;

  public static Strided read(Call call, DeviceArray<?> view) {
    call.read(view);
    return of(view);
  }

  public static Strided write(Call call, DeviceArray<?> view) {
    call.write(view);
    return of(view);
  }

  /** {@return a view's place and shape} Its memory may be used only once it has passed the gate. */
  public static Strided of(DeviceArray<?> view) {
    ElementKind kind = view.type().kind();
    long lowest = Views.lowest(view);
    return switch (view) {
      case DeviceScalar<?> _ -> packed(kind, lowest, 1, 1);
      case DeviceVector<?> v -> vector(kind, firstOf(v), v.length(), v.stride());
      case DeviceMatrix<?> m when m.isRowMajor() ->
          new Strided(kind, lowest, m.rows(), m.cols(), m.leadingDimension(), 1, m.isConjugated());
      case DeviceMatrix<?> m ->
          new Strided(kind, lowest, m.rows(), m.cols(), 1, m.leadingDimension(), m.isConjugated());
      default -> of(Region.of(view));
    };
  }

  public static Strided of(Region view) {
    if (view.shape().length > 2) {
      throw new IllegalArgumentException(view + " is no vector or matrix");
    }
    long[] shape = {1, 1};
    long[] steps = {1, view.count()};
    for (int axis = 0; axis < view.shape().length; axis++) {
      shape[axis] = view.shape()[axis];
      steps[axis] = view.steps()[axis] / view.kind().byteSize();
    }
    return new Strided(
        view.kind(), view.address(), shape[0], shape[1], steps[0], steps[1], view.conjugated());
  }

  /** {@return the address of a vector's first element, which is its highest if it is reversed} */
  public static long firstOf(DeviceVector<?> vector) {
    return Views.lowest(vector)
        + origin(vector.length(), vector.stride()) * vector.type().byteSize();
  }

  /** {@return the elements from the lowest address of a run to its first element} */
  public static long origin(long length, long step) {
    return step < 0 ? (1 - length) * step : 0;
  }

  public static Strided vector(ElementKind kind, long address, long length, long stride) {
    return new Strided(kind, address, length, 1, stride, length, false);
  }

  /** {@return columns that follow each other with no gap} */
  public static Strided packed(ElementKind kind, long address, long rows, long cols) {
    return new Strided(kind, address, rows, cols, 1, rows, false);
  }

  /** {@return uninitialised memory that lasts until the call ends, and has an address if empty} */
  public static Strided scratch(Call call, ElementKind kind, long rows, long cols) {
    // Too many to count are still too many to allocate.
    long count = Math.clamp(rows * cols, 1, Long.MAX_VALUE / 2 / kind.byteSize());
    return packed(kind, call.scratch(count * kind.byteSize()).address(), rows, cols);
  }

  public static boolean isAligned(long address) {
    return address % VECTOR_BYTES == 0;
  }

  public boolean isPresent() {
    return address != 0;
  }

  public int width() {
    return kind.byteSize();
  }

  public long count() {
    return rows * cols;
  }

  public long byteSize() {
    return count() * width();
  }

  /** {@return a vector's length} */
  public long length() {
    return rows;
  }

  /** {@return the elements between a vector's neighbours} */
  public long stride() {
    return rowStep;
  }

  public long addressOf(long row) {
    return address + row * rowStep * width();
  }

  public MemorySegment pointer() {
    return MemorySegment.ofAddress(address);
  }

  /** {@return whether it is one ascending run, column by column} */
  public boolean isContiguous() {
    return (rows <= 1 || rowStep == 1) && (cols <= 1 || colStep == rows);
  }

  /** {@return whether a vendor can take this as it is, as contiguous columns} */
  public boolean isPacked() {
    return !conjugated && isContiguous() && isAligned(address);
  }

  /** {@return whether walking along rows visits memory in better order than down columns} */
  public boolean prefersTranspose() {
    return cols > 1 && (rows == 1 || Math.abs(colStep) < Math.abs(rowStep));
  }

  /** {@return whether an operand of the same shape has each element in the same place} */
  public boolean isSameView(Strided other) {
    return address == other.address
        && (rows <= 1 || rowStep == other.rowStep)
        && (cols <= 1 || colStep == other.colStep)
        && conjugated == other.conjugated;
  }

  public Strided transposed() {
    return new Strided(kind, address, cols, rows, colStep, rowStep, conjugated);
  }

  public Strided conjugatedIf(boolean condition) {
    boolean flips = condition && kind.isComplex();
    return new Strided(kind, address, rows, cols, rowStep, colStep, conjugated != flips);
  }

  /** {@return some rows, which of a vector are its elements} */
  public Strided slice(long first, long count) {
    return new Strided(kind, addressOf(first), count, cols, rowStep, colStep, conjugated);
  }

  public Strided columns(long first, long count) {
    return transposed().slice(first, count).transposed();
  }

  /** {@return the first row, {@code count} times} */
  public Strided repeat(long count) {
    return new Strided(kind, address, count, cols, 0, colStep, conjugated);
  }

  /** {@return the same memory, read as another type of the same width} */
  public Strided as(ElementKind other) {
    return new Strided(other, address, rows, cols, rowStep, colStep, conjugated);
  }

  /** {@return the same memory as unsigned integers, for work that only moves elements} */
  public Strided asBits() {
    return as(Elements.unsigned(kind));
  }

  /** {@return the array that starts at element (0, 0)} */
  public Values values() {
    return new Values(address, Precision.of(kind));
  }

  public Num get(long row, long col) {
    return values().get(row * rowStep + col * colStep).conjugatedIf(conjugated);
  }

  public void set(long row, long col, Num value) {
    values().set(row * rowStep + col * colStep, value.conjugatedIf(conjugated));
  }
}
