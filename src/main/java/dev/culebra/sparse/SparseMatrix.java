package dev.culebra.sparse;

import dev.culebra.ArrayLike;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.Products;
import dev.culebra.primitives.ComplexExpr;
import dev.culebra.primitives.Expr;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A {@link CsrMatrix}, or a transposed or conjugated view of one. A view copies nothing, shows the
 * matrix's present values, and is closed when that is. Any thread may use it, on any stream of its
 * device, and nothing here blocks.
 *
 * @param <T> the element type
 */
public sealed class SparseMatrix<T extends Numeric<?>> implements LinearOperator<T>
    permits CsrMatrix {
  final SparseOperand operand;
  private final ElementType<T> type;

  SparseMatrix(SparseOperand operand, ElementType<T> type) {
    this.operand = operand;
    this.type = type;
  }

  /** {@return the element type} */
  public final ElementType<T> type() {
    return type;
  }

  @Override
  public final long rows() {
    return operand.rows();
  }

  @Override
  public final long cols() {
    return operand.cols();
  }

  /** {@return the number of stored entries, zeros among them} */
  public final long nnz() {
    return operand.stored().nnz();
  }

  /** {@return a view of the transpose} */
  public final SparseMatrix<T> transposed() {
    return new SparseMatrix<>(operand.transpose(), type);
  }

  /** {@return a view of the complex conjugate} */
  public final SparseMatrix<T> conjugated() {
    return new SparseMatrix<>(operand.conjugate(), type);
  }

  /** {@return a view of the conjugate transpose} */
  public final SparseMatrix<T> adjoint() {
    return transposed().conjugated();
  }

  /**
   * {@return the product with a dense vector or matrix, as a formula} It does not block.
   *
   * @throws IllegalArgumentException if the shapes do not fit, or the types differ
   */
  public final <R extends Real<R>> Expr<R> matmul(ArrayLike<R> dense) {
    return Formulas.matmul(this, List.of(Expr.of(dense))).getFirst();
  }

  /** {@return the same, for a complex matrix} */
  public final <R extends Real<R>> ComplexExpr<R> matmul(ComplexExpr<R> dense) {
    ComplexExpr<R> whole = dense.map(UnaryOperator.identity());
    List<Expr<R>> parts = Formulas.matmul(this, List.of(whole.re(), whole.im()));
    return new ComplexExpr<>(parts.getFirst(), parts.getLast());
  }

  /**
   * Sets {@code y} to this times {@code x}. It can be captured in a graph. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap
   */
  @Override
  public final void apply(DeviceStream stream, DeviceVector<T> x, DeviceVector<T> y) {
    Products.spmv(stream, 1, operand, x, 0, y);
  }

  /**
   * Sets {@code y} to the conjugate transpose times {@code x}. It can be captured in a graph. It
   * does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap
   */
  @Override
  public final void applyAdjoint(DeviceStream stream, DeviceVector<T> x, DeviceVector<T> y) {
    adjoint().apply(stream, x, y);
  }

  @Override
  public final boolean isCapturable() {
    return true;
  }

  @Override
  public final String toString() {
    return operand.toString();
  }
}
