package dev.culebra.internal.formula.scalar;

import static java.util.stream.Collectors.joining;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes operations and types as C++, in the terms of {@code operations.h}. */
public final class CppText {
  private static final String ARGUMENTS = "abc";

  private CppText() {}

  public static String type(ElementKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  public static String typedef(String name, ElementKind kind) {
    return "typedef " + type(kind) + " " + name + ";\n";
  }

  /** {@return an element, from an expression for its bits} */
  public static String fromBits(ElementKind kind, String bits) {
    return "from_bits<" + type(kind) + ">(" + bits + ")";
  }

  public static String literal(ElementKind kind, long bits) {
    return fromBits(kind, "0x" + Long.toHexString(bits) + "ULL");
  }

  /** {@return the name of an operation's function, for a result of some type} */
  public static String function(Op op, ElementKind kind) {
    return op == Op.CAST || op == Op.REINTERPRET
        ? op.cppName() + "<" + type(kind) + ">"
        : op.cppName();
  }

  /** {@return a struct whose {@code apply} computes a function of one or two elements} */
  public static String lambda(String name, Code code) {
    List<ElementKind> inputs = code.inputs();
    StringBuilder text =
        new StringBuilder("struct " + name + " {\n")
            .append(typedef("A", inputs.getFirst()))
            .append(typedef("B", inputs.size() > 1 ? inputs.get(1) : ElementKind.U8))
            .append(typedef("Result", code.resultKind()))
            .append("static constexpr int arity = " + inputs.size() + ";\n")
            .append(
                "static constexpr int constant_count = "
                    + Math.max(1, code.constantCount())
                    + ";\n");
    StringBuilder body = new StringBuilder();
    List<Code.Step> steps = code.steps();
    for (int i = 0; i < steps.size(); i++) {
      Code.Step step = steps.get(i);
      String operands =
          step.operands().stream().map(operand -> "v" + operand).collect(joining(", ", "(", ")"));
      String value =
          switch (step.operation()) {
            case Operation.Parameter parameter -> "x" + parameter.number();
            case Operation.Argument argument ->
                fromBits(step.kind(), "k.bits[" + argument.binding() + "]");
            case Operation.Literal literal -> literal(step.kind(), literal.bits());
            case Operation.Source source -> {
              text.append(
                  usersFunction(
                      "source" + i,
                      source,
                      step.operands().stream().map(operand -> steps.get(operand).kind()).toList(),
                      step.kind()));
              yield "source" + i + operands;
            }
            default -> function((Op) step.operation(), step.kind()) + operands;
          };
      body.append("  const " + type(step.kind()) + " v" + i + " = " + value + ";\n");
    }
    return text
        + "static __device__ Result apply(const Constants<constant_count>& k, A x0, B x1 = 0) {\n"
        + body
        + "  return v"
        + (steps.size() - 1)
        + ";\n}\n};\n";
  }

  public static String usersFunction(
      String name, Operation.Source source, List<ElementKind> parameters, ElementKind result) {
    return "static __device__ "
        + signature(name, parameters, result)
        + " {\n#line 1 \"your source\"\n"
        + source.body()
        + "\n}\n";
  }

  /** {@return an operation as a function that is called, and not copied into each use} */
  public static String outlined(
      String name, Op op, List<ElementKind> parameters, ElementKind result) {
    String arguments = String.join(", ", ARGUMENTS.substring(0, parameters.size()).split(""));
    return "static __device__ __attribute__((noinline)) "
        + signature(name, parameters, result)
        + " { return "
        + function(op, result)
        + "("
        + arguments
        + "); }\n";
  }

  private static String signature(String name, List<ElementKind> parameters, ElementKind result) {
    return IntStream.range(0, parameters.size())
        .mapToObj(i -> type(parameters.get(i)) + " " + ARGUMENTS.charAt(i))
        .collect(joining(", ", type(result) + " " + name + "(", ")"));
  }
}
