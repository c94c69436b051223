package dev.culebra.internal.csr;

import dev.culebra.sparse.SparseMatrix;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A stored matrix as a routine is to see it. A real one is never conjugated. */
public record SparseOperand(Csr stored, boolean transposed, boolean conjugated) {
  /** Java has no friend packages, and a public method would show this to users. */
  private static final VarHandle IN_MATRIX = findField();

  private static VarHandle findField() {
    try {
      return MethodHandles.privateLookupIn(SparseMatrix.class, MethodHandles.lookup())
          .findVarHandle(SparseMatrix.class, "operand", SparseOperand.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("SparseMatrix has no operand", e);
    }
  }

  public static SparseOperand of(SparseMatrix<?> matrix) {
    return (SparseOperand) IN_MATRIX.get(matrix);
  }

  /** {@return whether a product in single precision has sums too long for a vendor's library} */
  public boolean hasLongRows() {
    return transposed ? stored.longLines.columns() : stored.longLines.rows();
  }

  public static SparseOperand of(Csr stored) {
    return new SparseOperand(stored, false, false);
  }

  public long rows() {
    return transposed ? stored.cols() : stored.rows();
  }

  public long cols() {
    return transposed ? stored.rows() : stored.cols();
  }

  public SparseOperand transpose() {
    return new SparseOperand(stored, !transposed, conjugated);
  }

  public SparseOperand conjugate() {
    return new SparseOperand(stored, transposed, !conjugated && stored.type().kind().isComplex());
  }

  public boolean isPlain() {
    return !transposed && !conjugated;
  }

  @Override
  public String toString() {
    return stored.type() + "[" + rows() + " x " + cols() + ", " + stored.nnz() + " entries]";
  }
}
