package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.scalar.CppText;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.view.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instantiation of the shim. The factories map calls to as few of them as they can: what is
 * only moved or compared for equality goes by its width.
 *
 * @param algorithm the name of its file
 * @param macros each as {@code NAME value}, without the prefix
 */
record Unit(
    String algorithm, ElementKind key, ElementKind value, List<String> macros, List<Code> lambda) {
  private static final ElementKind UNUSED = ElementKind.U8;
  private static final List<ElementKind> COMMON =
      List.of(ElementKind.I32, ElementKind.I64, ElementKind.F32, ElementKind.F64);

  /** The vendors would add floats in another order, and check no sum's range. */
  static boolean suits(Strided elements, Program operator) {
    return elements.kind().isIntegral() && operator.code().resultKind() == elements.kind();
  }

  /** {@return the operation that an operator is, if the vendors have one of their own for it} */
  private static @Nullable Op builtIn(Program operator) {
    Op op = operator.code().builtin();
    return op == Op.ADD || op == Op.MIN || op == Op.MAX ? op : null;
  }

  /** For a scan of integers, which the vendors tune for each of their own operators. */
  static Unit scan(Program operator) {
    ElementKind kind = operator.code().resultKind();
    Op op = builtIn(operator);
    if (op == null) {
      return new Unit("scan", UNUSED, kind, List.of(), List.of(operator.code()));
    }
    // Signed overflow is undefined in C++.
    ElementKind computed = op == Op.ADD ? Elements.unsigned(kind) : kind;
    return new Unit("scan", UNUSED, computed, List.of("BUILT_IN " + op), List.of());
  }

  /**
   * {@return a built-in operator as one that chooses by its constants, so that all three share
   * code}
   */
  static Program shared(Program operator) {
    Op op = builtIn(operator);
    if (op == null) {
      return operator;
    }

    Node adds = Node.constant(ElementKind.U8, op == Op.ADD ? 1 : 0);
    Node takesLeast = Node.constant(ElementKind.U8, op == Op.MIN ? 1 : 0);
    return Program.binary(
        operator.code().resultKind(),
        (a, b) ->
            adds.select(
                a.apply(Op.ADD, b), takesLeast.select(a.apply(Op.MIN, b), a.apply(Op.MAX, b))));
  }

  /** For {@code scan_by_key} and {@code reduce_by_key}. */
  static Unit foldByKey(String algorithm, ElementKind key, Program operator) {
    Code code = operator.code();
    return new Unit(algorithm, Elements.unsigned(key), code.resultKind(), List.of(), List.of(code));
  }

  static Unit select(ElementKind kind) {
    return new Unit("select", UNUSED, Elements.unsigned(kind), List.of(), List.of());
  }

  /** Offsets of 64 bits slow a sort down, so only a {@code large} one has them. */
  static Unit radixSort(
      ElementKind key, @Nullable ElementKind value, boolean descending, boolean large) {
    String variant = (value == null ? "KEYS" : "PAIRS") + (descending ? "_DESCENDING" : "");
    return withValues(
        "radix_sort",
        key,
        value,
        List.of(),
        "SORT CULEBRA_SORT_" + variant,
        large ? "COUNT u64" : "COUNT u32");
  }

  static Unit merge(ElementKind key, @Nullable ElementKind value) {
    return withValues("merge", key, value, List.of(Program.ascending(key).code()));
  }

  private static Unit withValues(
      String algorithm,
      ElementKind key,
      @Nullable ElementKind value,
      List<Code> lambda,
      String... macros) {
    List<String> all = new ArrayList<>(List.of(macros));
    if (value != null) {
      all.add("PAIRS");
    }
    return new Unit(algorithm, key, value == null ? UNUSED : Elements.unsigned(value), all, lambda);
  }

  /** {@return all that int, long, float and double need, short of a lambda of the user's own} */
  static Set<Unit> common() {
    Set<Unit> units = new LinkedHashSet<>();
    List<@Nullable ElementKind> values = Arrays.asList(null, ElementKind.U32, ElementKind.U64);
    for (ElementKind kind : COMMON) {
      units.add(select(kind));
      if (kind.isIntegral()) {
        Stream.of(Op.ADD, Op.MIN, Op.MAX)
            .forEach(op -> units.add(scan(Program.operator(kind, op))));
        Program shared = shared(Program.operator(kind, Op.ADD));
        for (ElementKind key : COMMON) {
          units.add(foldByKey("scan_by_key", key, shared));
          units.add(foldByKey("reduce_by_key", key, shared));
        }
      }
      for (ElementKind value : values) {
        units.add(merge(kind, value));
        for (int variant = 0; variant < 4 && kind.isIntegral(); variant++) {
          units.add(radixSort(kind, value, variant % 2 == 1, variant >= 2));
        }
      }
    }
    return units;
  }

  UnitSource source() {
    StringBuilder text = new StringBuilder("// " + this + "\n");
    macros.forEach(macro -> text.append("#define CULEBRA_").append(macro).append('\n'));
    text.append("namespace culebra::CULEBRA_UNIT {\n")
        .append(CppText.typedef("Key", key))
        .append(CppText.typedef("Value", value));
    lambda.forEach(code -> text.append(CppText.lambda("Lambda", code)));
    text.append("}\n");
    String body = KernelSource.file("shim/" + algorithm + ".h");
    if (body.contains("make_operator")) {
      text.append(KernelSource.file("shim/operator.h"));
    }
    return new UnitSource(text + body + KernelSource.file("shim/entry.h"));
  }

  @Override
  public String toString() {
    return algorithm
        + " of "
        + (key == UNUSED ? value : value == UNUSED ? key : key + " and " + value);
  }
}
