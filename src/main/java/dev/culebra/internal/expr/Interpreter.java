package dev.culebra.internal.expr;

import dev.culebra.internal.expr.Code.Step;
import java.util.List;

/** Evaluates an expression once, which is not worth compiling for. */
public final class Interpreter {
  private Interpreter() {}

  /** {@return the result of a program that has no C++ source, at index 0} */
  public static long evaluate(Program program, long... inputs) {
    List<Step> steps = program.code().steps();
    long[] constants = program.constants(program.constantCount());
    long[] values = new long[steps.size()];
    for (int i = 0; i < values.length; i++) {
      Step step = steps.get(i);
      List<Integer> operands = step.operands();
      if (step.op() == Op.INPUT || step.op() == Op.CONSTANT) {
        values[i] = (step.op() == Op.INPUT ? inputs : constants)[step.slot()];
      } else if (step.op() != Op.INDEX) {
        int first = operands.getFirst();
        int second = operands.get(Math.min(1, operands.size() - 1));
        values[i] =
            Arithmetic.of(step.op(), steps.get(first).kind(), step.kind())
                .apply(values[first], values[second], values[operands.getLast()]);
      }
    }
    return values[values.length - 1];
  }
}
