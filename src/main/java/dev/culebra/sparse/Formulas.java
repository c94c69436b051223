package dev.culebra.sparse;

import dev.culebra.ArrayLike;
import dev.culebra.ElementKind;
import dev.culebra.Real;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.sparse.SparseProduct;
import dev.culebra.internal.view.Shapes;
import dev.culebra.primitives.Expr;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Makes formulas of sparse products. */
final class Formulas {
  /** Java has no friend packages, and public methods would show the nodes to users. */
  private static final MethodHandle NODE_OF;

  private static final MethodHandle EXPR_OF;

  static {
    try {
      MethodHandles.Lookup inside =
          MethodHandles.privateLookupIn(Expr.class, MethodHandles.lookup());
      NODE_OF =
          inside.findStatic(
              Expr.class, "nodeOf", MethodType.methodType(Node.class, ArrayLike.class));
      EXPR_OF = inside.findConstructor(Expr.class, MethodType.methodType(void.class, Node.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Expr has no node", e);
    }
  }

  private Formulas() {}

  /** {@return the parts of a product} The dense operand has one part, or two if it is complex. */
  static <R extends Real<R>> List<Expr<R>> matmul(SparseMatrix<?> a, List<Expr<R>> parts) {
    long[] shape = parts.getFirst().shape();
    ElementKind kind = a.type().kind();
    if (shape.length < 1
        || shape.length > 2
        || shape[0] != a.cols()
        || kind.isComplex() != (parts.size() == 2)
        || kind.byteSize() != parts.size() * parts.getFirst().type().byteSize()) {
      throw new IllegalArgumentException(
          "matmul: %s cannot multiply %s%s%s"
              .formatted(
                  a,
                  parts.size() == 2 ? "complex " : "",
                  parts.getFirst().type(),
                  Arrays.toString(shape)));
    }
    Expr<R> dense =
        Expr.stack(-1, parts).reshape(shape[0], shape.length == 1 ? 1 : shape[1], parts.size());
    Expr<R> product = change(dense, node -> SparseProduct.of(a.operand, node));
    return IntStream.range(0, parts.size())
        .mapToObj(part -> product.at(-1, part).reshape(Shapes.with(shape, 0, a.rows())))
        .toList();
  }

  @SuppressWarnings("unchecked") // the change keeps the type
  private static <R extends Real<R>> Expr<R> change(Expr<R> formula, UnaryOperator<Node> change) {
    try {
      return (Expr<R>) EXPR_OF.invoke(change.apply((Node) NODE_OF.invoke(formula)));
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
