package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Code.Step;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Evaluates an expression a few times, which is not worth compiling for. */
public final class Interpreter {
  /** A program's first compilation takes many times as long as interpreting so many steps. */
  private static final AtomicLong STEPS_LEFT = new AtomicLong(4096);

  private Interpreter() {}

  /** {@return the result of a program that has no C++ source, at index 0} */
  public static long evaluate(Program program, long... inputs) {
    return evaluateAt(0, program, inputs);
  }

  /** {@return whether to {@link #map} so many elements} Once it says no, it always does. */
  public static boolean takes(Program function, long length) {
    return STEPS_LEFT.get() > 0
        && !function.code().hasSource()
        && STEPS_LEFT.addAndGet(-length * function.code().steps().size()) > 0;
  }

  public static void map(Program function, Strided out, Strided... inputs) {
    List<ElementKind> kinds = function.code().inputs();
    long[] elements = new long[kinds.size()];
    for (long i = 0; i < out.length(); i++) {
      for (int k = 0; k < elements.length; k++) {
        elements[k] = Memory.load(kinds.get(k), inputs[k].addressOf(i));
      }
      long result = evaluateAt(i, function, elements);
      Memory.store(function.code().result().kind(), out.addressOf(i), result);
    }
  }

  private static long evaluateAt(long index, Program program, long[] inputs) {
    List<Step> steps = program.code().steps();
    long[] constants = program.constants(program.constantCount());
    long[] values = new long[steps.size()];
    for (int i = 0; i < values.length; i++) {
      Step step = steps.get(i);
      values[i] =
          switch (step.op()) {
            case INPUT -> inputs[step.slot()];
            case CONSTANT -> constants[step.slot()];
            case INDEX -> index;
            default -> apply(step, steps, values);
          };
    }
    return values[values.length - 1];
  }

  private static long apply(Step step, List<Step> steps, long[] values) {
    List<Integer> operands = step.operands();
    int first = operands.getFirst();
    int second = operands.get(Math.min(1, operands.size() - 1));
    return Arithmetic.of(step.op(), steps.get(first).kind(), step.kind())
        .apply(values[first], values[second], values[operands.getLast()]);
  }
}
