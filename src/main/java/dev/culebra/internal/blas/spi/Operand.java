package dev.culebra.internal.blas.spi;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column-major array, or a batch of them, and how a routine sees it. A vector is one row, whose
 * {@code ld} is its increment. It is mutable, so that rearranging a call makes no garbage.
 */
public final class Operand {
  /** The lowest address of the first item. */
  public MemorySegment address = MemorySegment.NULL;

  /** The lowest address of each item, where they are not evenly spaced. */
  public long @Nullable [] addresses;

  /** Otherwise, the elements from one item to the next. */
  public long stride;

  public int width;
  public long storedRows;
  public long storedCols;
  public long ld;
  public boolean transposed;
  public boolean conjugated;

  /** {@return a plain array with no padding, whose items follow each other} */
  public static Operand dense(MemorySegment address, int width, long rows, long cols) {
    Operand dense = new Operand();
    dense.describe(address, width, rows, cols, Math.max(1, rows));
    dense.stride = rows * cols;
    return dense;
  }

  public void set(MemorySegment lowest, DeviceVector<?> vector) {
    describe(lowest, vector.type().byteSize(), 1, vector.length(), vector.stride());
  }

  public void set(MemorySegment lowest, DeviceMatrix<?> matrix) {
    boolean byRows = matrix.isRowMajor();
    describe(
        lowest,
        matrix.type().byteSize(),
        byRows ? matrix.cols() : matrix.rows(),
        byRows ? matrix.rows() : matrix.cols(),
        matrix.leadingDimension());
    transposed = byRows;
    conjugated = matrix.isConjugated();
  }

  public Operand set(Operand other) {
    describe(other.address, other.width, other.storedRows, other.storedCols, other.ld);
    addresses = other.addresses;
    stride = other.stride;
    transposed = other.transposed;
    conjugated = other.conjugated;
    return this;
  }

  // The comparison only spares a store, which costs G1 a memory fence.
  @SuppressWarnings("MemorySegmentReferenceEquality")
  private void describe(MemorySegment lowest, int width, long rows, long cols, long ld) {
    clear();
    if (address != lowest) {
      address = lowest;
    }
    this.width = width;
    this.storedRows = rows;
    this.storedCols = cols;
    this.ld = ld;
  }

  void clear() {
    addresses = null;
    stride = 0;
    storedCols = 0;
    transposed = false;
    conjugated = false;
  }

  public Operand copy() {
    return new Operand().set(this);
  }

  public long rows() {
    return transposed ? storedCols : storedRows;
  }

  public long cols() {
    return transposed ? storedRows : storedCols;
  }

  /** {@return a vector's length} */
  public long length() {
    return storedCols;
  }

  public boolean isEmpty() {
    return storedRows == 0 || storedCols == 0;
  }

  public long rowStep() {
    return transposed ? ld : 1;
  }

  public long colStep() {
    return transposed ? 1 : ld;
  }

  /** {@return the elements from the lowest address to the first element} */
  public long origin() {
    return Strided.origin(storedCols, ld);
  }

  /** {@return the elements from an item's lowest address to its end} */
  public long span() {
    return isEmpty() ? 0 : (storedCols - 1) * Math.abs(ld) + storedRows;
  }

  /** {@return whether it is conjugated but not transposed, for which BLAS has no form} */
  public boolean isBareConjugate() {
    return conjugated && !transposed;
  }

  public boolean isPlain() {
    return !conjugated && !transposed;
  }

  /** {@return a library's constant for how this is seen} */
  public int operation(int plain, int transpose, int adjoint) {
    return !transposed ? plain : conjugated ? adjoint : transpose;
  }

  public Operand transpose() {
    transposed = !transposed;
    return this;
  }

  /** {@return the lowest address of one item} */
  public long addressOf(long item) {
    return addresses != null ? addresses[(int) item] : address.address() + item * stride * width;
  }

  /** {@return the address of one element of one item} */
  public long addressOf(long item, long row, long col) {
    return addressOf(item) + (origin() + row * rowStep() + col * colStep()) * width;
  }

  /** {@return the first item, as it is seen} */
  public Strided view(Precision precision) {
    return new Strided(
        precision.kind(), addressOf(0, 0, 0), rows(), cols(), rowStep(), colStep(), conjugated);
  }

  /** {@return one item on its own} */
  public Operand item(long item) {
    Operand one = copy();
    one.address = MemorySegment.ofAddress(addressOf(item));
    one.addresses = null;
    return one;
  }

  /** {@return the same part of each item} */
  public Operand block(long row, long col, long rows, long cols) {
    Operand block = copy();
    block.storedRows = transposed ? cols : rows;
    block.storedCols = transposed ? rows : cols;
    long shift = addressOf(0, row, col) - addressOf(0) - block.origin() * width;
    block.address = MemorySegment.ofAddress(address.address() + shift);
    if (addresses != null) {
      block.addresses = Arrays.stream(addresses).map(lowest -> lowest + shift).toArray();
    }
    return block;
  }
}
