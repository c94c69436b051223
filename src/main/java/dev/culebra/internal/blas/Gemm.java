package dev.culebra.internal.blas;

import dev.culebra.BF16;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.internal.blas.spi.Arguments;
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
import org.jspecify.annotations.Nullable;

/**
 * A formula's products of two stacks of matrices, by the vendor. Each operand has three axes.
 *
 * @param input the type of the operands' elements, of which halves come as their bits
 * @param rounds whether the result is of such halves too, and not of floats
 */
public record Gemm(ElementKind input, boolean rounds)
    implements dev.culebra.internal.formula.graph.Routine {
  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    Region a = operands.getFirst();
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
    if (rounds && !BlasFamily.BACKEND.on(call).roundsToHalves(a.shape()[2], args.batched)) {
      Region wide = Region.scratch(call, ElementKind.F32, c.shape());
      new Gemm(input, false).run(call, operands, List.of(wide));
      Node bits = Halves.rounded(Layouts.view(wide), input);
      Evaluation.store(call, bits, c);
      return;
    }
    // BLAS writes columns, so rows are the columns of the product of the transposes.
    boolean byRows = !hasColumns(c);
    describe(args.a, byRows ? transposed(operands.getLast()) : a);
    describe(args.b, byRows ? transposed(a) : operands.getLast());
    describe(args.c, byRows ? transposed(c) : c);
    args.shape(args.c.rows(), args.c.cols(), args.a.cols());
    LongSums.run(call, routine, args);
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
  public @Nullable Gemm roundingTo(ElementKind half) {
    return half == input ? new Gemm(input, true) : null;
  }

  @Override
  public Node spread(int operand, Node numbers) {
    return Folds.fold(numbers, Axes.of(numbers.shape(), operand == 0 ? 2 : 1), Op.MAX);
  }

  @Override
  public String describe(List<Region> operands) {
    return "product of %s%s and %1$s%s"
        .formatted(
            input,
            Arrays.toString(operands.getFirst().shape()),
            Arrays.toString(operands.getLast().shape()));
  }
}
