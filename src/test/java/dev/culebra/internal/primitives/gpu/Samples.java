package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.primitives.Code;
import dev.culebra.internal.primitives.Node;
import dev.culebra.internal.primitives.Op;
import dev.culebra.internal.primitives.Program;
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
    Program shared = Unit.shared(Program.operator(F64, Op.ADD));
    Program less = Program.binary(F64, (a, b) -> a.compare(Op.SORTS_BEFORE, b));
    return Stream.of(
            Unit.fold("reduce", Program.operator(ElementKind.I8, Op.ADD)),
            Unit.fold("reduce", Program.operator(F64, Op.MIN)),
            Unit.fold("scan", Program.operator(I32, Op.MAX)),
            Unit.fold("scan", lambda),
            Unit.argExtreme(F64),
            Unit.foldByKey("scan_by_key", I32, shared),
            Unit.foldByKey("reduce_by_key", F64, shared),
            Unit.segmentedReduce(shared),
            Unit.select(F64),
            Unit.radixSort(I32, null, false, false),
            Unit.radixSort(ElementKind.I64, I32, true, true),
            Unit.comparing("merge_sort", null, less),
            Unit.comparing("merge_sort", I32, less),
            Unit.comparing("merge", null, less),
            Unit.comparing("merge", I32, less))
        .map(Unit::source)
        .toList();
  }

  /** {@return every kernel of our own, with every operation of an expression} */
  static List<OwnKernels.Source> kernels() {
    Code integers = everyOperation(ElementKind.I16, Op.ADD, Op.BIT_COUNT);
    Code reals = everyOperation(ElementKind.F32, Op.LESS, Op.FMA);
    return List.of(
        OwnKernels.Source.map(integers),
        OwnKernels.Source.map(everyOperation(F64, Op.ADD, Op.MAX)),
        OwnKernels.Source.map(reals, Program.operator(ElementKind.F32, Op.MIN).code()),
        OwnKernels.Source.lookup(F64, ElementKind.U8, I32));
  }

  private static Code everyOperation(ElementKind kind, Op first, Op last) {
    return Program.binary(
            kind,
            (a, b) -> {
              Node value =
                  Node.source(kind, "return a + b;", List.of(a, Node.INDEX))
                      .cast(ElementKind.U64)
                      .cast(kind);
              for (Op op : EnumSet.range(first, last)) {
                value =
                    switch (op) {
                      case LESS, LESS_OR_EQUAL, EQUAL, SORTS_BEFORE ->
                          value.compare(op, b).select(value, a.constant(0));
                      case FMA -> value.fma(a, b);
                      case NEGATE, ABS, SIGNUM, BIT_COUNT -> value.apply(op);
                      default ->
                          EnumSet.range(Op.SQRT, Op.RINT).contains(op)
                              ? value.apply(op)
                              : value.apply(op, b);
                    };
              }
              return value;
            })
        .code();
  }
}
