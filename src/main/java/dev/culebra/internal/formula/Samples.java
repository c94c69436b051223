package dev.culebra.internal.formula;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.gpu.GpuBackend;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Halves;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.RunningFolds;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.formula.graph.Sample;
import dev.culebra.internal.formula.simplify.Binding;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Formulas on made-up memory, with a kernel of each form, for a build with no GPU to compile. */
public final class Samples {
  private static final GpuBackend DEVICE = new GpuBackend(8, false);
  private static final int LENGTH = 512;

  private final List<KernelSource> all = new ArrayList<>();
  private long address;

  private Samples() {}

  static List<KernelSource> all() {
    Samples samples = new Samples();
    List.of(ElementKind.I8, ElementKind.F32, ElementKind.F64).forEach(samples::addForms);
    Node single =
        Halves.read(samples.array(ElementKind.F16, 8))
            .apply(Op.ERFC)
            .cast(ElementKind.F64)
            .apply(Op.LOG_OF_NORMAL)
            .apply(Op.SIN_OF_ACUTE);
    Node wide = single.apply(Op.COPY_SIGN, single).cast(ElementKind.U64);
    samples.add(
        Node.of(
            Op.TO_HALF,
            ElementKind.U16,
            Node.of(Op.PHILOX_LOW, wide.kind(), wide, wide, wide)
                .apply(Op.MULTIPLY_HIGH, wide)
                .cast(ElementKind.F32)));
    Node powers = Layouts.view(samples.array(ElementKind.F32, 1L << 31));
    for (int i = 0; i < 512; i++) {
      powers = powers.apply(i % 8 == 0 ? Op.POW : Op.ADD, powers.constant(i));
    }
    samples.add(powers);
    samples.all.add(GpuBackend.UPLOAD);
    return samples.all.stream().distinct().toList();
  }

  /** Plans a map and a reduction. The first plan of a JVM takes a seventh of a second. */
  public static void rehearse() {
    Samples samples = new Samples();
    Node x = Layouts.view(samples.array(ElementKind.F64, LENGTH, LENGTH));
    samples.add(x.apply(Op.SUBTRACT, x.constant(0)));
    samples.add(Folds.sum(x, Axes.LAST));
  }

  private void addForms(ElementKind kind) {
    Node x = Layouts.view(array(kind, LENGTH, kind == ElementKind.I8 ? LENGTH - 1 : LENGTH));
    Node less = x.apply(Op.SUBTRACT, Folds.fold(x, Axes.LAST, Op.MAX));
    add(RuntimeChecks.divide(Op.DIVIDE, less, Folds.sum(less, Axes.LAST)));
    Program operator =
        Program.binary(kind, (a, b) -> a.apply(Op.ADD, b).apply(Op.MULTIPLY, a.constant(1)));
    Axes down = Axes.of(x.shape(), 0);
    add(
        Folds.positionOf(x, down, true),
        Folds.fold(x, down, x.constant(0), operator),
        kind.isIntegral() ? Folds.wideSum(x, down) : new Sample(x, null, down).variance(0));
    Node cube = Layouts.view(array(kind, LENGTH, 20, LENGTH));
    add(
        Layouts.swap(x, 0, 1),
        Folds.sum(Layouts.view(array(kind, 1 << 14, 3)), Axes.LAST),
        Folds.sum(Folds.sum(cube, Axes.of(cube.shape(), 1)), Axes.LAST));
    add(Ranked.unsorted(Keys.of(x, true)).least(10 * kind.byteSize(), DEVICE).indices());
    add(
        RunningFolds.of(x, 0, x.constant(0), Program.operator(kind, Op.ADD)),
        RunningFolds.of(x, 1, x.constant(0), operator));
    Node tall = Layouts.view(array(kind, 3, 1 << 16));
    add(RunningFolds.of(Layouts.swap(tall, 0, 1), 0, x.constant(0), operator));
    add(RunningFolds.of(tall, 1, x.constant(0), Program.operator(kind, Op.ADD)));
    add(
        Recurrences.of(
                LENGTH,
                down,
                List.of(x.constant(0)),
                (step, states) ->
                    List.of(operator.apply(states.getFirst(), Layouts.lookup(x, 0, step))))
            .getFirst());
    Node index = Layouts.view(array(ElementKind.I32, LENGTH));
    add(
        Groups.aggregate(
            index,
            Stream.of(Op.ADD, Op.MIN, Op.MAX)
                .map(
                    op ->
                        new Groups.Column(
                            op, Layouts.take(x, 0, index, null), array(kind, 1000, x.shape()[1])))
                .toList(),
            DEVICE));
  }

  private Region array(ElementKind kind, long... shape) {
    address += 1L << 40;
    return Region.packed(kind, address, shape);
  }

  private void add(Node... values) {
    add(
        Stream.of(values)
            .map(value -> new Output(value, array(value.kind(), value.shape())))
            .toList());
  }

  private void add(List<Output> outputs) {
    Evaluation.plan(new Binding(outputs), DEVICE)
        .kernels()
        .forEach(kernel -> all.add(DEVICE.sourceOf(kernel)));
  }
}
