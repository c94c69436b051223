package dev.culebra.internal.expr;

import static java.util.stream.Collectors.joining;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Code.Step;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes expressions and types as C++, in the terms of {@code operations.h}. */
public final class CppText {

  private static final String ARGUMENTS = "abc";

  private CppText() {}

  public static String type(ElementKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  public static String typedef(String name, ElementKind kind) {
    return "typedef " + type(kind) + " " + name + ";\n";
  }

  /** {@return the length of a lambda's array of constants, since C++ has no empty arrays} */
  public static int constantSlots(int constantCount) {
    return Math.max(1, constantCount);
  }

  /** {@return a struct whose {@code apply} computes {@code code}} */
  public static String lambda(String name, Code code) {
    StringBuilder text = new StringBuilder("struct " + name + " {\n");
    List<ElementKind> inputs = code.inputs();
    for (int i = 0; i < 3; i++) {
      text.append(
          typedef("ABC".substring(i, i + 1), i < inputs.size() ? inputs.get(i) : ElementKind.U8));
    }
    text.append(typedef("Result", code.result().kind()))
        .append("static constexpr int arity = " + inputs.size() + ";\n")
        .append(
            "static constexpr int constant_count = " + constantSlots(code.constantCount()) + ";\n");
    StringBuilder body = new StringBuilder();
    List<Step> steps = code.steps();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step.op() == Op.SOURCE) {
        text.append(usersFunction(i, step, steps));
      }
      body.append(declaration(i, step, value(i, step)));
    }
    return text
        + "static __device__ Result apply(const Constants<constant_count>& k, i64 index, A x0 = 0, B x1 = 0, C x2 = 0) {\n"
        + body
        + "  return v"
        + (steps.size() - 1)
        + ";\n}\n};\n";
  }

  /** {@return the statement that names a step's value {@code vN}} */
  public static String declaration(int position, Step step, String value) {
    return "  const " + type(step.kind()) + " v" + position + " = " + value + ";\n";
  }

  public static String value(int position, Step step) {
    String operands =
        step.operands().stream().map(operand -> "v" + operand).collect(joining(", ", "(", ")"));
    String function = "op_" + step.op().name().toLowerCase(Locale.ROOT);
    return switch (step.op()) {
      case INPUT -> "x" + step.slot();
      case INDEX -> "index";
      case CONSTANT -> "from_bits<" + type(step.kind()) + ">(k.bits[" + step.slot() + "])";
      case LITERAL -> Integer.toString(step.slot());
      case SOURCE -> "source" + position + operands;
      case CAST, REINTERPRET, PEEK -> function + "<" + type(step.kind()) + ">" + operands;
      default -> function + operands;
    };
  }

  public static String usersFunction(int position, Step step, List<Step> steps) {
    String parameters =
        IntStream.range(0, step.operands().size())
            .mapToObj(
                i -> type(steps.get(step.operands().get(i)).kind()) + " " + ARGUMENTS.charAt(i))
            .collect(joining(", "));
    return "static __device__ "
        + type(step.kind())
        + " source"
        + position
        + "("
        + parameters
        + ") {\n"
        + "#line 1 \"your source\"\n"
        + step.source()
        + "\n}\n";
  }
}
