package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Integral;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Blocks;
import dev.culebra.internal.sparse.Edits;
import dev.culebra.internal.sparse.Exports;
import dev.culebra.internal.sparse.Imports;
import dev.culebra.internal.sparse.Imports.Pattern;
import dev.culebra.internal.sparse.IncompleteFactors;
import dev.culebra.internal.sparse.Products;
import dev.culebra.internal.sparse.Reassembly;
import dev.culebra.internal.sparse.Selection;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.Submatrices;
import dev.culebra.internal.sparse.Substitutions;
import dev.culebra.internal.sparse.Tridiagonal;
import dev.culebra.internal.step.Job;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sparse routines of one stream, from {@link DeviceStream#sparse()}. It owns nothing, and any
 * thread may use it. The stream, or the thread's open scope, owns what it makes.
 *
 * <p>Products with dense operands, scaling, {@link #diagonal}, {@link #toDense} and the tridiagonal
 * solves only queue work, and can be captured in a graph. The rest may block, to learn a size or
 * the result of a check, and cannot be captured; apart from {@link #download}, they copy only a few
 * scalars to the host. Any may throw what {@link DeviceStream} lists.
 *
 * <p>Operands may be empty. With alpha = 0 the inputs are not read, and with beta = 0 the output is
 * not. An output must not overlap an input. On a GPU, the last bits of a product can differ between
 * runs.
 */
public final class Sparse {
  private final DeviceStream stream;

  Sparse(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
  }

  /** {@return the stream that these routines run on} */
  public DeviceStream stream() {
    return stream;
  }

  // Making matrices

  /**
   * {@return a copy on the device} Its indices are checked again there. It blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> upload(HostCsr<T> a) {
    return make(a.type(), "upload", job -> Imports.upload(job, a));
  }

  /**
   * {@return a matrix with a copy of these entries, sorted, and with duplicates summed in order} It
   * blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> matrix(CsrArrays<T, ?> a) {
    Pattern rows = new Pattern(a.rowOffsets(), "rowOffsets", a.columns(), "columns", a.base());
    return make(
        a.values().type(),
        "matrix",
        job -> Imports.compressed(job, a.rows(), a.cols(), rows, a.values()));
  }

  /**
   * {@return a matrix, as {@link #matrix(CsrArrays)} makes it} It blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> matrix(CscArrays<T, ?> a) {
    Pattern columns =
        new Pattern(a.columnOffsets(), "columnOffsets", a.rowIndices(), "rowIndices", a.base());
    return make(
        a.values().type(),
        "matrix",
        job -> {
          Csr transpose = Imports.compressed(job, a.cols(), a.rows(), columns, a.values());
          return Algebra.copy(job, SparseOperand.of(transpose).transpose());
        });
  }

  /**
   * {@return a matrix assembled from triplets, as {@link #matrix(CsrArrays)} makes it} It blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> matrix(CooArrays<T, ?> a) {
    return make(a.values().type(), "matrix", job -> Imports.triplets(job, triplets(a)));
  }

  /**
   * {@return an assembler, whose matrix is what {@link #matrix(CooArrays)} makes} A triplet with a
   * negative index is skipped. It blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Assembler<T> assembler(CooArrays<T, ?> a) {
    ElementType<T> type = a.values().type();
    try (Job job = Job.blocking(stream, type, "assembler")) {
      return job.call()
          .build(
              "an assembler",
              owner -> new Assembler<>(new Reassembly(job, owner, triplets(a)), type));
    }
  }

  private static Imports.Triplets triplets(CooArrays<?, ?> a) {
    return new Imports.Triplets(
        a.rows(), a.cols(), a.rowIndices(), a.columns(), a.values(), a.base());
  }

  /**
   * {@return a matrix, as {@link #matrix(CsrArrays)} makes it} Zeros in a block are stored. It
   * blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad offset or index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> matrix(BsrArrays<T, ?> a) {
    Pattern rows = new Pattern(a.rowOffsets(), "rowOffsets", a.columns(), "columns", a.base());
    return make(
        a.values().type(),
        "matrix",
        job -> Blocks.expand(job, a.rows(), a.cols(), a.blockSize(), rows, a.values()));
  }

  /**
   * {@return a matrix of the elements that are not zero, NaN among them} It may block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> fromDense(DeviceMatrix<T> a) {
    return make(a.type(), "fromDense", job -> Selection.nonZeros(job, a));
  }

  /**
   * {@return a square matrix that stores this diagonal, zeros too} It may block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> fromDiagonal(DeviceVector<T> diagonal) {
    return make(diagonal.type(), "fromDiagonal", job -> Imports.diagonal(job, diagonal));
  }

  /**
   * {@return a copy} That of {@code a.transposed()} is the transpose, stored by its own rows. It
   * may block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> copy(SparseMatrix<T> a) {
    return make(a.type(), "copy", job -> Algebra.copy(job, a.operand));
  }

  /**
   * {@return a matrix of the entries that {@code pruning} keeps} It may block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> prune(SparseMatrix<T> a, Pruning pruning) {
    return make(a.type(), "prune", job -> Selection.prune(job, a.operand, pruning.rule));
  }

  /**
   * {@return a matrix of the elements that {@code pruning} keeps} It may block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> prune(DeviceMatrix<T> a, Pruning pruning) {
    return make(a.type(), "prune", job -> Selection.prune(job, a, pruning.rule));
  }

  /**
   * {@return alpha a + beta b} It stores every entry that either stores, even if that is 0. It may
   * block.
   *
   * @throws IllegalArgumentException if the shapes do not match
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> add(
      double alpha, SparseMatrix<T> a, double beta, SparseMatrix<T> b) {
    return add(Scalar.of(alpha), a, Scalar.of(beta), b);
  }

  /**
   * {@return alpha a + beta b} It may block.
   *
   * @throws IllegalArgumentException if the shapes do not match
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> add(
      Scalar<? super T> alpha, SparseMatrix<T> a, Scalar<? super T> beta, SparseMatrix<T> b) {
    return make(a.type(), "add", job -> Algebra.add(job, alpha, a.operand, beta, b.operand));
  }

  /**
   * {@return a times b} An entry whose terms cancel is stored. It may block.
   *
   * @throws IllegalArgumentException if the shapes do not match
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> multiply(SparseMatrix<T> a, SparseMatrix<T> b) {
    return make(a.type(), "multiply", job -> Algebra.multiply(job, a.operand, b.operand));
  }

  /**
   * Overwrites c with a times b, in the pattern that it has: that of an earlier product of such
   * matrices, or a larger one. It blocks.
   *
   * @throws IllegalArgumentException if the shapes do not match, c is an input, or it lacks an
   *     entry of the product; it then stays as it was
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> void multiply(
      SparseMatrix<T> a, SparseMatrix<T> b, CsrMatrix<T> c) {
    try (Job job = Job.blocking(stream, a.type(), "multiply")) {
      Algebra.multiply(job, a.operand, b.operand, c.operand.stored());
    }
  }

  /**
   * {@return a copy of some rows and columns, which may be in any order and may repeat} They are
   * {@code I32} or {@code I64}, and count from 0. It blocks.
   *
   * @throws IllegalArgumentException naming the position of the first bad index
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> submatrix(
      SparseMatrix<T> a,
      DeviceBuffer<? extends Integral> rows,
      DeviceBuffer<? extends Integral> columns) {
    return make(a.type(), "submatrix", job -> Submatrices.of(job, a.operand, rows, columns));
  }

  /**
   * {@return a copy of the block whose first element is at ({@code row}, {@code col})} It blocks.
   *
   * @throws IndexOutOfBoundsException if it does not lie within {@code a}
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> submatrix(
      SparseMatrix<T> a, long row, long col, long rows, long cols) {
    return make(
        a.type(), "submatrix", job -> Submatrices.range(job, a.operand, row, col, rows, cols));
  }

  /**
   * {@return a copy whose row and column i are row and column {@code order[i]} of a} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square, or the order is no permutation
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> CsrMatrix<T> permute(
      SparseMatrix<T> a, DeviceBuffer<? extends Integral> order) {
    return make(a.type(), "permute", job -> Submatrices.permuted(job, a.operand, order));
  }

  private <T extends Numeric<?>> CsrMatrix<T> make(
      ElementType<T> type, String operation, Function<Job, Csr> maker) {
    try (Job job = Job.blocking(stream, type, operation)) {
      return new CsrMatrix<>(SparseFamily.publish(job, maker.apply(job)), type);
    }
  }

  // Changing values

  /**
   * Multiplies each row by its factor. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap
   */
  public <T extends Numeric<?>> void scaleRows(CsrMatrix<T> a, DeviceVector<T> factors) {
    try (Job job = Job.queued(stream, a.type())) {
      Edits.scale(job, a.operand.stored(), true, factors);
    }
  }

  /**
   * Multiplies each column by its factor. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap
   */
  public <T extends Numeric<?>> void scaleColumns(CsrMatrix<T> a, DeviceVector<T> factors) {
    try (Job job = Job.queued(stream, a.type())) {
      Edits.scale(job, a.operand.stored(), false, factors);
    }
  }

  /**
   * Sets some rows to 0, but for their diagonal entries. The zeros stay stored. It blocks.
   *
   * @throws IllegalArgumentException if an index is bad, or a row does not store a diagonal entry
   *     and that is not to be 0; nothing is then changed
   * @throws IllegalStateException if the stream is capturing
   */
  public void zeroRows(CsrMatrix<?> a, DeviceBuffer<? extends Integral> rows, double diagonal) {
    zero(a, rows, false, diagonal, null);
  }

  /**
   * Zeroes some rows as {@link #zeroRows} does, and the same columns. It blocks.
   *
   * @throws IllegalArgumentException as that does, or if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public void zeroRowsAndColumns(
      CsrMatrix<?> a, DeviceBuffer<? extends Integral> rows, double diagonal) {
    zero(a, rows, true, diagonal, null);
  }

  /**
   * The same, and changes b so that the solution of a x = b has in those rows what x has there now.
   * It blocks.
   *
   * @throws IllegalArgumentException as that does, or if the sizes do not match, or b overlaps x
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> void zeroRowsAndColumns(
      CsrMatrix<T> a,
      DeviceBuffer<? extends Integral> rows,
      double diagonal,
      DeviceVector<T> x,
      DeviceVector<T> b) {
    zero(a, rows, true, diagonal, new Edits.Known(x, b));
  }

  private void zero(
      CsrMatrix<?> a,
      DeviceBuffer<?> rows,
      boolean columns,
      double diagonal,
      Edits.@Nullable Known known) {
    try (Job job = Job.blocking(stream, a.type(), "zeroing rows")) {
      Edits.zero(job, a.operand.stored(), rows, columns, diagonal, known);
    }
  }

  // Other formats

  /**
   * {@return a copy on the heap} It blocks.
   *
   * @throws IllegalArgumentException if the matrix does not fit in Java arrays
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> HostCsr<T> download(SparseMatrix<T> a) {
    try (Job job = Job.blocking(stream, a.type(), "download")) {
      return Exports.download(job, a.operand, a.type());
    }
  }

  /**
   * {@return a copy in new buffers: sorted, without duplicates, and counted from 0} It may block.
   *
   * @param indices {@code I32.TYPE} or {@code I64.TYPE}
   * @throws IllegalArgumentException if the indices do not fit that type
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>, I extends Integral> CsrArrays<T, I> toCsr(
      SparseMatrix<T> a, ElementType<I> indices) {
    return export(
        a,
        "toCsr",
        (job, rows) ->
            new CsrArrays<>(
                a.rows(),
                a.cols(),
                Exports.offsets(job, rows, indices),
                Exports.columns(job, rows, indices),
                Exports.values(job, rows, a.type())));
  }

  /**
   * {@return a copy by columns, as {@link #toCsr} makes it} It may block.
   *
   * @throws IllegalArgumentException if the indices do not fit their type
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>, I extends Integral> CscArrays<T, I> toCsc(
      SparseMatrix<T> a, ElementType<I> indices) {
    CsrArrays<T, I> transpose = toCsr(a.transposed(), indices);
    return new CscArrays<>(
        a.rows(), a.cols(), transpose.rowOffsets(), transpose.columns(), transpose.values());
  }

  /**
   * {@return a copy as triplets, row by row, as {@link #toCsr} makes it} It may block.
   *
   * @throws IllegalArgumentException if the indices do not fit their type
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>, I extends Integral> CooArrays<T, I> toCoo(
      SparseMatrix<T> a, ElementType<I> indices) {
    return export(
        a,
        "toCoo",
        (job, rows) ->
            new CooArrays<>(
                a.rows(),
                a.cols(),
                Exports.rows(job, rows, indices),
                Exports.columns(job, rows, indices),
                Exports.values(job, rows, a.type())));
  }

  /**
   * {@return a copy in blocks, filled out with zeros, as {@link #toCsr} makes it} It may block.
   *
   * @throws IllegalArgumentException if {@code blockSize} is below 1 or too large, or the indices
   *     do not fit their type
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>, I extends Integral> BsrArrays<T, I> toBsr(
      SparseMatrix<T> a, int blockSize, ElementType<I> indices) {
    return export(
        a,
        "toBsr",
        (job, rows) -> {
          Compressed blocks = Blocks.pattern(job, rows, blockSize);
          return new BsrArrays<>(
              a.rows(),
              a.cols(),
              blockSize,
              Exports.offsets(job, blocks, indices),
              Exports.columns(job, blocks, indices),
              Blocks.values(job, rows, blocks, blockSize, a.type()));
        });
  }

  private <V> V export(
      SparseMatrix<?> a, String operation, BiFunction<Job, Compressed, V> exporter) {
    try (Job job = Job.blocking(stream, a.type(), operation)) {
      return job.finish(exporter.apply(job, Algebra.rowsOf(job, a.operand)));
    }
  }

  /**
   * {@return a dense copy, stored row by row} It does not block.
   *
   * @throws dev.culebra.OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Numeric<?>> DeviceMatrix<T> toDense(SparseMatrix<T> a) {
    try (Job job = Job.queued(stream, a.type())) {
      return job.finish(Exports.dense(job, a.operand, a.type()));
    }
  }

  /**
   * {@return a copy of the diagonal, with 0 where no entry is stored} It does not block.
   *
   * @throws dev.culebra.OutOfDeviceMemoryException if it does not fit
   */
  public <T extends Numeric<?>> DeviceBuffer<T> diagonal(SparseMatrix<T> a) {
    try (Job job = Job.queued(stream, a.type())) {
      return job.finish(Exports.diagonal(job, a.operand, a.type()));
    }
  }

  // Products with dense operands

  /**
   * Sets y to alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the output overlaps an input
   */
  public <T extends Numeric<?>> void spmv(
      double alpha, SparseMatrix<T> a, DeviceVector<T> x, double beta, DeviceVector<T> y) {
    Products.spmv(stream, alpha, a.operand, x, beta, y);
  }

  /**
   * Sets y to alpha a x + beta y. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the output overlaps an input
   */
  public <T extends Numeric<?>> void spmv(
      Scalar<? super T> alpha,
      SparseMatrix<T> a,
      DeviceVector<T> x,
      Scalar<? super T> beta,
      DeviceVector<T> y) {
    Products.multiply(stream, alpha, a.operand, x, beta, y);
  }

  /**
   * Sets c to alpha a b + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the output overlaps an input
   */
  public <T extends Numeric<?>> void spmm(
      double alpha, SparseMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    spmm(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * Sets c to alpha a b + beta c. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the output overlaps an input
   */
  public <T extends Numeric<?>> void spmm(
      Scalar<? super T> alpha,
      SparseMatrix<T> a,
      DeviceMatrix<T> b,
      Scalar<? super T> beta,
      DeviceMatrix<T> c) {
    Products.multiply(stream, alpha, a.operand, b, beta, c);
  }

  // Solves and factorisations

  /**
   * {@return a solver for one triangle of a square matrix} The other triangle is ignored, and so is
   * a unit diagonal. It blocks.
   *
   * @throws ZeroPivotException if the diagonal is needed, and has a gap or a zero
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> TriangularSolver<T> triangularSolver(
      SparseMatrix<T> a, Fill triangle, Diagonal diagonal) {
    try (Job job = Job.blocking(stream, a.type(), "triangularSolver")) {
      return new TriangularSolver<>(
          Substitutions.triangular(
              job, a.operand, triangle.equals(Fill.LOWER), diagonal.equals(Diagonal.UNIT)));
    }
  }

  /**
   * {@return the LU factors of a square matrix, to solve with directly} It blocks.
   *
   * @throws ZeroPivotException naming a row, if the matrix is singular
   * @throws IllegalArgumentException if {@code a} is not square, or not finite
   * @throws FactorsTooLargeException if the factors would not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> SparseLu<T> lu(SparseMatrix<T> a) {
    return new SparseLu<>(stream, a);
  }

  /**
   * {@return the Cholesky factors of a positive definite matrix, to solve with directly} It is
   * stored whole, or as either triangle. It blocks.
   *
   * @throws ZeroPivotException naming a row, if the matrix is not positive definite
   * @throws IllegalArgumentException if {@code a} is not square, finite and Hermitian
   * @throws FactorsTooLargeException if the factors would not fit
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> SparseCholesky<T> cholesky(SparseMatrix<T> a) {
    return new SparseCholesky<>(stream, a);
  }

  /**
   * {@return the ILU(0) of a square matrix} It blocks.
   *
   * @throws ZeroPivotException naming the row
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ilu0<T> ilu0(SparseMatrix<T> a) {
    return ilu0(a, IluOptions.DEFAULT);
  }

  /**
   * {@return the {@linkplain #ilu0(SparseMatrix) ILU(0)}, by this policy} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws ZeroPivotException naming the row
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ilu0<T> ilu0(SparseMatrix<T> a, LevelPolicy policy) {
    return ilu0(a, IluOptions.DEFAULT.levels(policy));
  }

  /**
   * {@return the {@linkplain #ilu0(SparseMatrix) ILU(0)}, with small pivots replaced} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square, or is real where the boost is
   *     complex
   * @throws ZeroPivotException naming the row
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ilu0<T> ilu0(SparseMatrix<T> a, Boost boost) {
    return ilu0(a, IluOptions.DEFAULT.boost(boost));
  }

  /**
   * {@return the {@linkplain #ilu0(SparseMatrix) ILU(0)}, with these options} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square, or is real where the boost is
   *     complex
   * @throws ZeroPivotException naming the row
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ilu0<T> ilu0(SparseMatrix<T> a, IluOptions options) {
    Boost boost = options.boost;
    if (boost != null && boost.value().im() != 0 && !a.type().kind().isComplex()) {
      throw new IllegalArgumentException("boost has a complex value, but a is " + a);
    }
    try (Job job = Job.blocking(stream, a.type(), "ilu0")) {
      return new Ilu0<>(IncompleteFactors.ilu0(job, a.operand, options.choices()), a.type());
    }
  }

  /**
   * {@return the IC(0) of a Hermitian matrix, of which only the lower triangle is read} It blocks.
   *
   * @throws ZeroPivotException naming the row, which can happen to a positive definite matrix too
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ic0<T> ic0(SparseMatrix<T> a) {
    return ic0(a, LevelPolicy.WHEN_REFACTORED);
  }

  /**
   * {@return the {@linkplain #ic0(SparseMatrix) IC(0)}, by this policy} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws ZeroPivotException naming the row
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ic0<T> ic0(SparseMatrix<T> a, LevelPolicy policy) {
    return ic0(a, IluOptions.DEFAULT.levels(policy));
  }

  /**
   * {@return the {@linkplain #ic0(SparseMatrix) IC(0)}, with these options} It blocks.
   *
   * @throws IllegalArgumentException if {@code a} is not square, or the options have a boost
   * @throws ZeroPivotException naming the row
   * @throws IllegalStateException if the stream is capturing
   */
  public <T extends Numeric<?>> Ic0<T> ic0(SparseMatrix<T> a, IluOptions options) {
    if (options.boost != null) {
      throw new IllegalArgumentException("IC(0) takes no boost");
    }
    try (Job job = Job.blocking(stream, a.type(), "ic0")) {
      return new Ic0<>(IncompleteFactors.ic0(job, a.operand, options.choices()), a.type());
    }
  }

  /**
   * Overwrites {@code b} with the solution of a tridiagonal system, with pivoting. {@code lower}
   * and {@code upper} are one shorter than {@code diagonal}. A system with a pivot that is lost in
   * rounding gives NaN. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match
   */
  public <T extends Numeric<?>> void solveTridiagonal(
      DeviceVector<T> lower, DeviceVector<T> diagonal, DeviceVector<T> upper, DeviceVector<T> b) {
    Tridiagonal.solve(stream, lower, diagonal, upper, b, 1);
  }

  /**
   * Overwrites each column of {@code b} with the solution of one tridiagonal system. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match
   */
  public <T extends Numeric<?>> void solveTridiagonal(
      DeviceVector<T> lower, DeviceVector<T> diagonal, DeviceVector<T> upper, DeviceMatrix<T> b) {
    Tridiagonal.solve(stream, lower, diagonal, upper, b, 1);
  }

  /**
   * Solves many tridiagonal systems, each given by one column of all four operands, and overwrites
   * {@code b}. A GPU is far slower on those that need pivoting than on the others. It does not
   * block.
   *
   * @throws IllegalArgumentException if the sizes do not match
   */
  public <T extends Numeric<?>> void solveTridiagonalBatched(
      DeviceMatrix<T> lower, DeviceMatrix<T> diagonal, DeviceMatrix<T> upper, DeviceMatrix<T> b) {
    Tridiagonal.solve(stream, lower, diagonal, upper, b, b.cols());
  }
}
