package dev.culebra.internal.blas;

import dev.culebra.BF16;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A formula's products of two stacks of matrices, by the vendor. Each has three axes. A third
 * operand is a bias of the result's type, which is added to each row.
 *
 * @param input the type of the operands' elements, of which halves come as their bits
 * @param rounds whether the result is of such halves too, and not of floats
 * @param rectifies whether a sum with a bias that is negative becomes 0
 */
public record Gemm(ElementKind input, boolean rounds, boolean rectifies)
    implements dev.culebra.internal.formula.graph.Routine {
  /** On a smaller result, the plain product and a formula are quicker than an epilogue. */
  private static final long LEAST_WITH_BIAS = 1 << 22;

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    Region a = operands.getFirst();
    Region b = operands.get(1);
    Region c = results.getFirst();
    Routine routine =
        switch (input) {
          case F16 -> Routine.GEMM_F16;
          case BF16 -> Routine.GEMM_BF16;
          default -> Routine.GEMM;
        };
    Arguments args = new Arguments(input == ElementKind.F64 ? Precision.D : Precision.S);
    args.clear();
    args.hasBeta = true;
    args.count = c.shape()[0];
    args.batched = args.count > 1;
    // BLAS writes columns, so rows are the columns of the product of the transposes.
    boolean byRows = !hasColumns(c);
    describe(args.a, byRows ? transposed(b) : a);
    describe(args.b, byRows ? transposed(a) : b);
    describe(args.c, byRows ? transposed(c) : c);
    args.shape(args.c.rows(), args.c.cols(), args.a.cols());
    BlasBackend backend = BlasFamily.BACKEND.on(call);
    if (operands.size() > 2) {
      Region bias = operands.getLast();
      if (!(byRows
          && bias.isPacked()
          && backend.tryWithBias(call, routine, args, bias.address(), rectifies))) {
        runInSteps(call, operands, c);
      }
    } else if (rounds && !backend.roundsToHalves(args.k, args.batched)) {
      runInSteps(call, operands, c);
    } else {
      LongSums.run(call, routine, args);
    }
  }

  private void runInSteps(Call call, List<Region> operands, Region result) {
    Region product = rounds ? Region.scratch(call, ElementKind.F32, result.shape()) : result;
    new Gemm(input, false, false).run(call, operands.subList(0, 2), List.of(product));
    Node value = Layouts.view(product);
    if (operands.size() > 2) {
      Node bias = Layouts.view(operands.getLast());
      value = value.apply(Op.ADD, rounds ? Halves.widened(bias, input) : bias);
    }
    value = rectifies ? value.apply(Op.MAX, value.literal(0)) : value;
    Evaluation.store(call, rounds ? Halves.rounded(value, input) : value, result);
  }

  private static Region transposed(Region stack) {
    return stack.permuted(0, 2, 1);
  }

  private static boolean hasColumns(Region stack) {
    long width = stack.kind().byteSize();
    return (stack.shape()[1] == 1 || stack.steps()[1] == width)
        && (stack.shape()[2] == 1 || stack.steps()[2] >= stack.shape()[1] * width);
  }

  private static void describe(Operand operand, Region stack) {
    Region stored = hasColumns(stack) ? stack : transposed(stack);
    int width = stack.kind().byteSize();
    long[] shape = stored.shape();
    operand.set(Operand.dense(MemorySegment.ofAddress(stack.address()), width, shape[1], shape[2]));
    operand.ld = shape[2] == 1 ? shape[1] : stored.steps()[2] / width;
    operand.stride = shape[0] == 1 ? 0 : stored.steps()[0] / width;
    operand.transposed = !hasColumns(stack);
  }

  @Override
  public boolean takes(Region stack) {
    return (hasColumns(stack) || hasColumns(transposed(stack)))
        && (stack.shape()[0] == 1 || stack.steps()[0] >= 0);
  }

  @Override
  public @Nullable Node rounding(Node own, ElementKind half) {
    if (half != input || own.arity() == 2) {
      return half == input ? changed(own, new Gemm(input, true, false)) : null;
    }
    Node bias = Halves.bitsOf(own.operand(2), half);
    return bias == null ? null : changed(own, new Gemm(input, true, rectifies), bias);
  }

  @Override
  public @Nullable Node adding(Node own, Node row) {
    long lengths = own.shape()[2] | own.operand(0).shape()[2];
    // The kernels with an epilogue are slow for doubles, and for rows of halves that are not
    // aligned.
    boolean isQuick = input == ElementKind.F32 || (input != ElementKind.F64 && lengths % 8 == 0);
    boolean suits = isQuick && !rounds && own.arity() == 2 && own.shape()[0] == 1;
    return suits && own.count() >= LEAST_WITH_BIAS
        ? changed(own, this, Layouts.reshape(row, 1, 1, row.count()))
        : null;
  }

  @Override
  public @Nullable Node rectifying(Node own) {
    return !rounds && own.arity() > 2
        ? changed(own, new Gemm(input, false, true), own.operand(2))
        : null;
  }

  private static Node changed(Node own, Gemm gemm, Node... bias) {
    Node[] operands =
        Stream.concat(own.operands().stream().limit(2), Stream.of(bias)).toArray(Node[]::new);
    return Node.shaped(
        gemm, gemm.rounds ? ElementKind.U16 : own.kind(), own.shape(), Axes.NONE, operands);
  }

  @Override
  public Node spread(int operand, Node numbers) {
    return Folds.fold(numbers, Axes.of(numbers.shape(), operand == 0 ? 2 : 1), Op.MAX);
  }

  @Override
  public String describe(List<Region> operands) {
    return "product of %s%s and %1$s%s%s%s"
        .formatted(
            input,
            Arrays.toString(operands.getFirst().shape()),
            Arrays.toString(operands.get(1).shape()),
            operands.size() > 2 ? ", plus a bias" : "",
            rectifies ? ", rectified" : "");
  }
}
