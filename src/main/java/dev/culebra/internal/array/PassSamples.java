package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.view.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A kernel of each form, for a build with no GPU to compile. */
final class PassSamples {
  private PassSamples() {}

  static List<KernelSource> all() {
    List<KernelSource> all = new ArrayList<>();
    for (ElementKind kind : List.of(ElementKind.I8, ElementKind.F32, ElementKind.F64)) {
      Region matrix = Region.packed(kind, 256, 12, kind == ElementKind.I8 ? 7 : 8);
      Node x = Formulas.view(matrix);
      Node index = Formulas.positions(x.shape(), 1);
      for (int axis = 0; axis < 2; axis++) {
        int axes = 1 << axis;
        all.add(
            source(
                x,
                axes,
                pass -> {
                  Node sum =
                      Formulas.fold(
                          x.apply(Op.SUBTRACT, Formulas.fold(x, axes, Op.MAX)), axes, Op.ADD);
                  pass.store(x.apply(Op.DIVIDE, sum), matrix, 0);
                  pass.store(sum, Region.packed(kind, 256, sum.shape()), 0);
                }));
      }
      all.add(
          source(
              x,
              1,
              pass ->
                  pass.add(
                      new Pass.Least(
                          pass.lower(Keys.of(x, true)),
                          pass.lower(index),
                          10 * kind.byteSize(),
                          0,
                          0))));
      all.add(
          source(
              x,
              Formulas.ALL_AXES,
              pass -> {
                Node cell = pass.lower(index);
                Node value =
                    pass.lower(Formulas.take(x, 0, Formulas.positions(new long[] {12}, 1)));
                pass.add(new Pass.Scatter(value.cast(ElementKind.F64), cell, Op.ADD, 256, 8));
                for (Op op : List.of(Op.ADD, Op.MIN, Op.MAX)) {
                  pass.add(new Pass.Scatter(value.cast(ElementKind.I64), cell, op, 256, 8));
                }
              }));
    }
    Region halves = Region.packed(ElementKind.U16, 256, 8);
    Node single =
        Node.of(Op.FROM_HALF, ElementKind.F32, 0, Formulas.view(halves))
            .apply(Op.ERFC)
            .cast(ElementKind.F64)
            .apply(Op.LOG_OF_NORMAL)
            .apply(Op.SIN_OF_ACUTE)
            .cast(ElementKind.F32);
    Node wide = single.cast(ElementKind.U64);
    Node drawn =
        Node.of(Op.PHILOX_LOW, wide.kind(), 0, wide, wide, wide).apply(Op.MULTIPLY_HIGH, wide);
    all.add(
        source(
            single,
            Formulas.ALL_AXES,
            pass ->
                pass.store(
                    Node.of(Op.TO_HALF, ElementKind.U16, 0, drawn.cast(ElementKind.F32)),
                    halves,
                    0)));
    return all;
  }

  private static KernelSource source(Node over, int foldedAxes, Consumer<PassBuilder> sinks) {
    PassBuilder pass = new PassBuilder(node -> node, over.shape(), foldedAxes);
    sinks.accept(pass);
    return PassSource.of(pass.build(1)).source();
  }
}
