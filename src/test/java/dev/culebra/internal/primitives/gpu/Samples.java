package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.platform.Platforms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** A little of everything that is compiled for a GPU, for tests that have a compiler and no GPU. */
final class Samples {
  private static final ElementKind I32 = ElementKind.I32;
  private static final ElementKind F64 = ElementKind.F64;

  private Samples() {}

  /** {@return every algorithm of the shim, in every branch of its preprocessor} */
  static List<UnitSource> units() {
    Program lambda = Program.binary(I32, (a, b) -> a.apply(Op.XOR, b).apply(Op.ADD, a.constant(1)));
    Program shared = Unit.shared(Program.operator(I32, Op.ADD));
    return Stream.of(
            Unit.scan(Program.operator(ElementKind.I8, Op.ADD)),
            Unit.scan(Program.operator(I32, Op.MAX)),
            Unit.scan(lambda),
            Unit.foldByKey("scan_by_key", I32, shared),
            Unit.foldByKey("reduce_by_key", F64, shared),
            Unit.select(F64),
            Unit.radixSort(I32, null, false, false),
            Unit.radixSort(ElementKind.I64, I32, true, true),
            Unit.merge(F64, null),
            Unit.merge(F64, I32))
        .map(Unit::source)
        .toList();
  }

  /** {@return every family's kernels, and every operation of an expression} */
  static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>();
    Platforms.families().forEach(family -> all.addAll(family.kernels()));
    all.add(Folds.segments(everyOperation(ElementKind.I16, Op.ADD, Op.BIT_COUNT)));
    all.add(Folds.segments(everyOperation(F64, Op.ADD, Op.MAX)));
    all.add(Folds.segments(everyOperation(ElementKind.F32, Op.LESS, Op.FMA)));
    return all;
  }

  private static Program everyOperation(ElementKind kind, Op first, Op last) {
    return Program.binary(
        kind,
        (a, b) -> {
          Node value =
              Node.of(new Operation.Source("return a + b;"), kind, a, b)
                  .cast(ElementKind.U64)
                  .cast(kind);
          for (Op op : EnumSet.range(first, last)) {
            value =
                switch (op) {
                  case LESS, LESS_OR_EQUAL, EQUAL, SORTS_BEFORE ->
                      value.compare(op, b).select(value, a.constant(0));
                  case BOTH, EITHER ->
                      value.cast(ElementKind.U8).apply(op, b.cast(ElementKind.U8)).cast(kind);
                  default -> Node.of(op, kind, Arrays.copyOf(new Node[] {value, b, a}, op.arity));
                };
          }
          return value;
        });
  }
}
