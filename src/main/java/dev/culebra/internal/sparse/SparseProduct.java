package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.U8;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A formula's product of a sparse matrix and a dense one. The first operand is the dense one, with
 * a last axis for the parts of a number, and the second the sparse one's values.
 */
public record SparseProduct(Stored stored, boolean transposed, boolean conjugated)
    implements Routine {
  /** A matrix, which a formula keeps alive and a cached plan does not. */
  static final class Stored extends WeakReference<Csr> {
    @SuppressWarnings("unused") // it only holds on
    private final @Nullable Csr kept;

    private final int hash;

    Stored(Csr matrix, @Nullable Csr kept) {
      super(matrix);
      this.kept = kept;
      hash = matrix.hashCode();
    }

    Csr matrix() {
      return Objects.requireNonNull(get());
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Stored that && get() != null && get() == that.get());
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** {@return the product with a dense matrix, both with an axis for the parts} */
  public static Node of(SparseOperand a, Node dense) {
    Csr matrix = a.stored();
    long[] shape = Shapes.with(dense.shape(), 0, a.rows());
    if (matrix.nnz() == 0 || dense.count() == 0) {
      return Layouts.broadcast(dense.literal(0), shape);
    }
    return Node.shaped(
        new SparseProduct(new Stored(matrix, matrix), a.transposed(), a.conjugated()),
        dense.kind(),
        shape,
        Axes.NONE,
        dense,
        Layouts.view(Region.of(matrix.values().reinterpret(U8.TYPE))));
  }

  private SparseOperand operand() {
    return new SparseOperand(stored.matrix(), transposed, conjugated);
  }

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    ElementType<?> type = stored.matrix().type();
    Strided b = matrixOf(operands.getFirst(), type);
    Strided c = matrixOf(results.getFirst(), type);
    if (b.cols() > 1) {
      try (Job job = Job.within(call, type)) {
        SparseFamily.on(job).multiply(job, Num.ONE, operand(), b, Num.ZERO, c);
      }
      return;
    }
    // The faster routine for one column takes buffers.
    DeviceBuffer<?> x = call.temporary(type, b.rows());
    DeviceBuffer<?> y = call.temporary(type, c.rows());
    Moves.copy(call, b, Strided.of(x));
    SparseFamily.BACKEND.on(call).multiply(call, 1, 0, operand(), x, 0, 0, y);
    Moves.copy(call, Strided.of(y), c);
  }

  private static Strided matrixOf(Region packed, ElementType<?> type) {
    long cols = packed.shape()[1];
    return new Strided(type.kind(), packed.address(), packed.shape()[0], cols, cols, 1, false);
  }

  @Override
  public String describe(List<Region> operands) {
    return "product of " + operand() + " and " + operands.getFirst().shape()[1] + " columns";
  }

  @Override
  public boolean takes(Region layout) {
    return layout.isPacked();
  }

  @Override
  public void admit(Call call) {
    stored.matrix().read(call);
  }

  @Override
  public Routine weakened() {
    return new SparseProduct(new Stored(stored.matrix(), null), transposed, conjugated);
  }
}
