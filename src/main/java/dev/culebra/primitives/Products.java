package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.blas.Gemm;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Makes matrix products: a large one by the vendor's gemm, and any other as a sum that fuses. */
final class Products {
  /** Up to this order, the vendors' batches are slower than a thread for each element. */
  private static final long SMALL_ORDER = 16;

  private static final long FEW_TERMS = 4;

  /** So many multiplications take less than a call does. */
  private static final long FEW_IN_ALL = 1 << 15;

  private Products() {}

  static Node matmul(Node left, Node right) {
    int leftRank = left.shape().length;
    int rightRank = right.shape().length;
    if (leftRank == 0
        || rightRank == 0
        || left.shape()[leftRank - 1] != right.shape()[Math.max(0, rightRank - 2)]) {
      throw new IllegalArgumentException(
          "matmul: the shapes %s and %s have no inner length in common"
              .formatted(Arrays.toString(left.shape()), Arrays.toString(right.shape())));
    }
    Node a = leftRank == 1 ? Layouts.reshape(left, 1, left.count()) : left;
    Node b = rightRank == 1 ? Layouts.reshape(right, right.count(), 1) : right;
    long[] batch = Shapes.broadcast(batchOf(a), batchOf(b));
    long m = Shapes.fromEnd(a.shape(), 1);
    long k = Shapes.fromEnd(a.shape(), 0);
    long n = Shapes.fromEnd(b.shape(), 0);
    long[] whole = Shapes.checked(Shapes.followedBy(batch, m, n));
    boolean fuses =
        a.kind().isIntegral()
            || Math.min(m, n) <= 1
            || k <= FEW_TERMS
            || Math.max(k, Math.max(m, n)) <= SMALL_ORDER
            || (double) Shapes.count(whole) * (double) k <= FEW_IN_ALL;
    long[] shape = leftRank == 1 ? Shapes.replaced(whole, batch.length) : whole;
    return Layouts.reshape(
        fuses ? summed(a, b, batch) : byVendor(a, b, batch),
        rightRank == 1 ? Shapes.replaced(shape, shape.length - 1) : shape);
  }

  private static long[] batchOf(Node stack) {
    return Arrays.copyOf(stack.shape(), stack.shape().length - 2);
  }

  /** {@return a stack with one axis for its batch} */
  private static Node flattened(Node stack, long[] batch) {
    long rows = Shapes.fromEnd(stack.shape(), 1);
    long cols = Shapes.fromEnd(stack.shape(), 0);
    return Layouts.reshape(
        Layouts.broadcast(stack, Shapes.followedBy(batch, rows, cols)),
        Shapes.count(batch),
        rows,
        cols);
  }

  private static Node summed(Node a, Node b, long[] batch) {
    if (batch.length + 3 > Shapes.MAX_RANK) {
      return summed(flattened(a, batch), flattened(b, batch), new long[] {Shapes.count(batch)});
    }
    ElementKind kind = a.kind();
    ElementKind wide = kind.isIntegral() && kind != ElementKind.U64 ? ElementKind.I64 : kind;
    Node rows = Layouts.reshape(a, Shapes.followedBy(a.shape(), 1));
    Node cols = Layouts.reshape(b, Shapes.inserted(b.shape(), b.shape().length - 2, 1));
    Node terms =
        RuntimeChecks.widened(rows)
            .cast(wide)
            .apply(Op.MULTIPLY, RuntimeChecks.widened(cols).cast(wide));
    Axes inner = Axes.of(terms.shape(), -2);
    if (kind.isIntegral()) {
      return RuntimeChecks.narrowed(Folds.fold(terms, inner, Op.ADD), kind);
    }
    return inner.count(terms.shape()) <= SMALL_ORDER
        ? Folds.fold(terms, inner, Op.ADD)
        : Folds.sum(terms, inner);
  }

  private static Node byVendor(Node a, Node b, long[] batch) {
    for (ElementKind half : List.of(ElementKind.F16, ElementKind.BF16)) {
      Node left = Halves.bitsOf(a, half);
      Node right = Halves.bitsOf(b, half);
      if (left != null && right != null) {
        return gemm(half, left, right, batch);
      }
    }
    return gemm(a.kind(), a, b, batch);
  }

  private static Node gemm(ElementKind input, Node a, Node b, long[] batch) {
    long k = Shapes.fromEnd(a.shape(), 0);
    long n = Shapes.fromEnd(b.shape(), 0);
    // Against one matrix, a stack is so many more rows.
    boolean isOne = Shapes.count(batchOf(b)) == 1;
    Node left = isOne ? Layouts.reshape(a, 1, a.count() / k, k) : flattened(a, batch);
    return Node.shaped(
        new Gemm(input, false, false),
        input == ElementKind.F64 ? input : ElementKind.F32,
        Shapes.with(left.shape(), 2, n),
        Axes.NONE,
        left,
        isOne ? Layouts.reshape(b, 1, k, n) : flattened(b, batch));
  }

  static Node tensordot(Node a, int[] axes, Node b, int[] otherAxes) {
    long[] inner = lengths(a, axes);
    if (!Arrays.equals(inner, lengths(b, otherAxes))) {
      throw new IllegalArgumentException(
          "tensordot: the lengths %s and %s differ"
              .formatted(Arrays.toString(inner), Arrays.toString(lengths(b, otherAxes))));
    }
    long[] rows = Axes.of(a.shape(), axes).others().lengths(a.shape());
    long[] cols = Axes.of(b.shape(), otherAxes).others().lengths(b.shape());
    Node left = Layouts.reshape(last(a, axes), Shapes.count(rows), Shapes.count(inner));
    Node right = Layouts.reshape(last(b, otherAxes), Shapes.count(cols), Shapes.count(inner));
    return Layouts.reshape(
        matmul(left, Layouts.swap(right, 0, 1)), Shapes.checked(Shapes.followedBy(rows, cols)));
  }

  private static long[] lengths(Node value, int[] axes) {
    return IntStream.of(axes)
        .mapToLong(axis -> value.shape()[Shapes.axis(value.shape(), axis)])
        .toArray();
  }

  /** {@return a value with some of its axes moved to the end, in their given order} */
  private static Node last(Node value, int[] axes) {
    long[] shape = value.shape();
    Axes moved = Axes.of(shape, axes);
    IntStream others = IntStream.range(0, shape.length).filter(axis -> !moved.has(shape, axis));
    return Layouts.permute(
        value, Shapes.order(shape, IntStream.concat(others, IntStream.of(axes)).toArray()));
  }
}
