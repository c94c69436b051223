package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.scalar.CppText;
import dev.culebra.internal.gpu.KernelSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of {@code kernels/primitives}, for some lambdas and types.
 *
 * @param types what A, B and C stand for
 * @param defines the shape of a block and a tile, and which kernels are wanted
 */
public record PortableSource(
    String name,
    @Nullable Code function,
    @Nullable Code operator,
    List<ElementKind> types,
    List<Define> defines)
    implements KernelSource {

  record Define(String name, int value) {}

  static PortableSource of(String name, int threads, ElementKind... types) {
    return new PortableSource(
        name, null, null, List.of(types), List.of(new Define("THREADS", threads)));
  }

  PortableSource function(Program program) {
    return new PortableSource(name, program.code(), operator, types, defines);
  }

  PortableSource operator(Program program) {
    return new PortableSource(name, function, program.code(), types, defines);
  }

  PortableSource with(String define, int value) {
    List<Define> more = new ArrayList<>(defines);
    more.add(new Define(define, value));
    return new PortableSource(name, function, operator, types, more);
  }

  PortableSource withIf(boolean condition, String define) {
    return condition ? with(define, 1) : this;
  }

  int get(String define) {
    for (Define each : defines) {
      if (each.name.equals(define)) {
        return each.value;
      }
    }
    return 0;
  }

  int threads() {
    return get("THREADS");
  }

  @Override
  public boolean contracts() {
    return false;
  }

  @Override
  public String text() {
    StringBuilder text = new StringBuilder(KernelSource.file("operations.h"));
    text.append("namespace culebra {\n");
    if (function != null) {
      text.append(CppText.lambda("Function", function));
    }
    if (operator != null) {
      text.append(CppText.lambda("Operator", operator));
    }
    for (int i = 0; i < types.size(); i++) {
      text.append(CppText.typedef("ABC".substring(i, i + 1), types.get(i)));
    }
    // After the lambdas, so that no name of ours can change a user's source.
    text.append("}\n");
    defines.forEach(define -> text.append(KernelSource.define(define.name, define.value)));
    text.append(KernelSource.file("warps.cuh"));
    if (get("LINK_WORDS") > 0) {
      text.append(KernelSource.file("chain.cuh") + KernelSource.file("primitives/rounds.cuh"));
    }
    return text + KernelSource.file("primitives/" + name);
  }

  /** {@return each file in each form, for the narrowest and the widest elements} */
  public static List<KernelSource> samples() {
    List<KernelSource> all = new ArrayList<>();
    for (ElementKind kind : List.of(ElementKind.I8, ElementKind.F32, ElementKind.F64)) {
      Program sum = Program.operator(kind, Op.ADD);
      Program less = Program.ascending(kind);
      ElementKind bits = Elements.unsigned(kind);
      all.addAll(
          List.of(
              PortablePrimitives.lookup(kind, bits, ElementKind.I32),
              Folds.segments(sum),
              Scans.scan(kind, kind.isIntegral() ? Program.operator(ElementKind.I64, Op.ADD) : sum),
              Scans.byKey(kind, sum, Scans.SCAN),
              Scans.byKey(kind, sum, Scans.REDUCE),
              Scans.select(Program.unary(kind, a -> a.compare(Op.LESS, a.constant(1)))),
              Scans.select(Scans.flagTest(bits, 0)),
              RadixSort.source(bits, null, false),
              RadixSort.source(bits, bits, true),
              MergeSort.source(less, null, false),
              MergeSort.source(less, bits, true)));
    }
    return all;
  }
}
