package dev.culebra.internal.formula.scalar;

import static java.lang.invoke.MethodType.methodType;

import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Code.Step;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an operator or a comparator into one method handle of {@link #TYPE}. Its frame holds the
 * constants and, after them, values that are needed twice; each thread has its own.
 */
public final class Evaluator {
  /** From the two elements and the frame, to the result. */
  private static final MethodType TYPE =
      methodType(long.class, long.class, long.class, long[].class);

  /** The JIT gives up on inlining deeper trees of handles. */
  private static final int MAX_NESTING = 8;

  private static final MethodHandle APPLY = findApply();
  private static final MethodHandle LOAD = MethodHandles.arrayElementGetter(long[].class);
  private static final MethodHandle STORE = MethodHandles.arrayElementSetter(long[].class);

  private final List<Step> steps;

  private final List<MethodHandle> values = new ArrayList<>();
  private final List<MethodHandle> statements = new ArrayList<>();

  private Evaluator(Code code) {
    steps = code.steps();
  }

  public static long[] newFrame(Program program) {
    return program.constants(program.constants().size() + program.code().steps().size());
  }

  public static MethodHandle compile(Code code) {
    return new Evaluator(code).compile(code.constantCount());
  }

  private MethodHandle compile(int firstFreeSlot) {
    int[] uses = new int[steps.size()];
    steps.forEach(step -> step.operands().forEach(operand -> uses[operand]++));
    int[] nesting = new int[steps.size()];
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      MethodHandle value = value(step);
      for (int operand : step.operands()) {
        nesting[i] = Math.max(nesting[i], nesting[operand] + 1);
      }
      if (nesting[i] == MAX_NESTING || (uses[i] > 1 && nesting[i] > 0)) {
        statements.add(store(firstFreeSlot + i, value));
        value = load(firstFreeSlot + i);
        nesting[i] = 0;
      }
      values.add(value);
    }
    return statements.isEmpty()
        ? values.getLast()
        : MethodHandles.foldArguments(values.getLast(), sequence(statements));
  }

  private MethodHandle value(Step step) {
    return switch (step.operation()) {
      case Operation.Parameter parameter -> parameter(parameter.number());
      case Operation.Argument argument -> load(argument.binding());
      case Operation.Literal literal -> constant(literal.bits());
      default ->
          call(
              Arithmetic.of(
                  Arithmetic.requireOp(step.operation()),
                  steps.get(step.operands().isEmpty() ? 0 : step.operands().getFirst()).kind(),
                  step.kind()),
              step.operands().stream().map(values::get).toList());
    };
  }

  public static long invoke(MethodHandle compiled, long a, long b, long[] frame) {
    try {
      return (long) compiled.invokeExact(a, b, frame);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("no operation throws", e);
    }
  }

  public static MethodHandle call(Arithmetic.Body operation, List<MethodHandle> operands) {
    MethodHandle handle = APPLY.bindTo(operation);
    for (int unused = 2; unused >= operands.size(); unused--) {
      handle = MethodHandles.insertArguments(handle, unused, 0L);
    }
    return call(handle, operands);
  }

  /** {@return a function of what some handles of one type return, as a handle of that type} */
  public static MethodHandle call(MethodHandle function, List<MethodHandle> operands) {
    MethodHandle handle =
        MethodHandles.dropArguments(
            function, operands.size(), operands.getFirst().type().parameterList());
    for (int i = operands.size() - 1; i >= 0; i--) {
      handle = MethodHandles.foldArguments(handle, i, operands.get(i));
    }
    return handle;
  }

  public static MethodHandle constant(long bits) {
    return MethodHandles.dropArguments(
        MethodHandles.constant(long.class, bits), 0, TYPE.parameterList());
  }

  public static MethodHandle parameter(int position) {
    return MethodHandles.permuteArguments(MethodHandles.identity(long.class), TYPE, position);
  }

  public static MethodHandle load(int slot) {
    return MethodHandles.permuteArguments(MethodHandles.insertArguments(LOAD, 1, slot), TYPE, 2);
  }

  private static MethodHandle store(int slot, MethodHandle value) {
    MethodType valueFirst = TYPE.insertParameterTypes(0, long.class).changeReturnType(void.class);
    MethodHandle store = MethodHandles.insertArguments(STORE, 1, slot);
    return MethodHandles.foldArguments(
        MethodHandles.permuteArguments(store, valueFirst, 3, 0), value);
  }

  private static MethodHandle sequence(List<MethodHandle> statements) {
    int half = statements.size() / 2;
    return half == 0
        ? statements.getFirst()
        : MethodHandles.foldArguments(
            sequence(statements.subList(half, statements.size())),
            sequence(statements.subList(0, half)));
  }

  private static MethodHandle findApply() {
    try {
      return MethodHandles.lookup()
          .findVirtual(
              Arithmetic.Body.class,
              "apply",
              methodType(long.class, long.class, long.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
