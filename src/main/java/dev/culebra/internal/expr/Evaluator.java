package dev.culebra.internal.expr;

import static java.lang.invoke.MethodType.methodType;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Arithmetic.Operation;
import dev.culebra.internal.expr.Code.Step;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an expression into one method handle of {@link #TYPE}. Its frame holds the constants and,
 * after them, values that are needed twice, and then its slots; each thread has its own.
 */
public final class Evaluator {
  /** From three inputs, the index and the frame, to the result. */
  private static final MethodType TYPE =
      methodType(long.class, long.class, long.class, long.class, long.class, long[].class);

  /** The JIT gives up on inlining deeper trees of handles. */
  private static final int MAX_NESTING = 8;

  private static final MethodHandle APPLY = findApply();
  private static final MethodHandle LOAD = MethodHandles.arrayElementGetter(long[].class);
  private static final MethodHandle STORE = MethodHandles.arrayElementSetter(long[].class);

  /** A slot is an address and its step, and a fold's result. */
  private static final int SLOT_WORDS = 3;

  private final List<Step> steps;
  private final int firstSlot;
  private final List<MethodHandle> values = new ArrayList<>();
  private final List<MethodHandle> statements = new ArrayList<>();

  private Evaluator(Code code) {
    steps = code.steps();
    firstSlot = code.constantCount() + steps.size();
  }

  public static long[] newFrame(Program program) {
    return newFrame(program, 0);
  }

  public static long[] newFrame(Program program, int slots) {
    return program.constants(slotAt(program, slots));
  }

  /** Makes {@code POSITION} give {@code first + index * step}, and {@code LOAD} what is there. */
  public static void point(Program program, long[] frame, int slot, long first, long step) {
    frame[slotAt(program, slot)] = first;
    frame[slotAt(program, slot) + 1] = step;
  }

  public static void setFolded(Program program, long[] frame, int slot, long value) {
    frame[slotAt(program, slot) + 2] = value;
  }

  private static int slotAt(Program program, int slot) {
    return program.constantCount() + program.code().steps().size() + SLOT_WORDS * slot;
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
    return switch (step.op()) {
      case INPUT -> parameter(step.slot());
      case INDEX -> parameter(3);
      case CONSTANT -> load(step.slot());
      case LITERAL ->
          MethodHandles.dropArguments(
              MethodHandles.constant(long.class, step.slot()), 0, TYPE.parameterList());
      case FOLDED -> load(firstSlot + SLOT_WORDS * step.slot() + 2);
      case POSITION -> position(step.slot());
      case LOAD ->
          call(Arithmetic.of(Op.PEEK, step.kind(), step.kind()), List.of(position(step.slot())));
      case SOURCE ->
          throw new UnsupportedOperationException("C++ source needs a GPU, and this is the host");
      default -> call(step);
    };
  }

  private MethodHandle call(Step step) {
    List<Integer> operands = step.operands();
    ElementKind from = steps.get(operands.getFirst()).kind();
    return call(
        Arithmetic.of(step.op(), from, step.kind()), operands.stream().map(values::get).toList());
  }

  private MethodHandle position(int slot) {
    int at = firstSlot + SLOT_WORDS * slot;
    return call((a, b, c) -> a + b * c, List.of(load(at), load(at + 1), parameter(3)));
  }

  private static MethodHandle call(Operation operation, List<MethodHandle> operands) {
    MethodHandle handle = APPLY.bindTo(operation);
    for (int unused = 2; unused >= operands.size(); unused--) {
      handle = MethodHandles.insertArguments(handle, unused, 0L);
    }
    handle = MethodHandles.dropArguments(handle, operands.size(), TYPE.parameterList());
    for (int i = operands.size() - 1; i >= 0; i--) {
      handle = MethodHandles.foldArguments(handle, i, operands.get(i));
    }
    return handle;
  }

  private static MethodHandle parameter(int position) {
    return MethodHandles.permuteArguments(MethodHandles.identity(long.class), TYPE, position);
  }

  private static MethodHandle load(int slot) {
    return MethodHandles.permuteArguments(MethodHandles.insertArguments(LOAD, 1, slot), TYPE, 4);
  }

  private static MethodHandle store(int slot, MethodHandle value) {
    MethodType valueFirst = TYPE.insertParameterTypes(0, long.class).changeReturnType(void.class);
    MethodHandle store = MethodHandles.insertArguments(STORE, 1, slot);
    return MethodHandles.foldArguments(
        MethodHandles.permuteArguments(store, valueFirst, 5, 0), value);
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
              Operation.class, "apply", methodType(long.class, long.class, long.class, long.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
