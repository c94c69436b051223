package dev.culebra.internal.primitives.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.primitives.Code;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.LongBinaryOperator;

/**
 * The loops over one function and one operator. Each pair has its own copy of {@link
 * LoopsTemplate}, in which the two are constants, so the JIT compiles them as if they had been
 * written out.
 */
abstract class Loops {
  private static final ConcurrentMap<List<Code>, Loops> LOADED = new ConcurrentHashMap<>();

  /** What a copy of the template is made for. Inputs past {@code arity} are never read. */
  record Shape(
      MethodHandle function,
      MethodHandle operator,
      int arity,
      ElementKind first,
      ElementKind second,
      ElementKind third,
      ElementKind result) {}

  static Loops of(Program function, Program operator) {
    return LOADED.computeIfAbsent(List.of(function.code(), operator.code()), Loops::define);
  }

  /** {@return the loops of an operator over elements as they are} */
  static Loops of(Program operator) {
    return of(Program.identity(operator.code().inputs().getFirst()), operator);
  }

  /** {@return an operator or comparator, for one thread to use} */
  final LongBinaryOperator bind(Program operator) {
    long[] frame = Evaluator.newFrame(operator);
    return (a, b) -> combine(a, b, frame);
  }

  abstract long combine(long a, long b, long[] frame);

  /** Writes the function's results in a range. */
  abstract void map(Span[] inputs, long from, long to, long[] frame, Span out);

  /** {@return the fold of the function's results in a range that is not empty} */
  abstract long fold(Span[] inputs, long from, long to, long[] frame, long[] operatorFrame);

  /** Scans a range, starting from {@code carry}. */
  abstract void scan(
      Span in, long from, long to, long carry, boolean exclusive, long[] frame, Span out);

  private static Loops define(List<Code> codes) {
    Code function = codes.getFirst();
    List<ElementKind> inputs = function.inputs();
    ElementKind result = function.result().kind();
    int arity = inputs.size();
    Shape shape =
        new Shape(
            Evaluator.compile(function),
            Evaluator.compile(codes.getLast()),
            arity,
            arity > 0 ? inputs.get(0) : result,
            arity > 1 ? inputs.get(1) : result,
            arity > 2 ? inputs.get(2) : result,
            result);
    try (InputStream template = Loops.class.getResourceAsStream("LoopsTemplate.class")) {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(
              Objects.requireNonNull(template).readAllBytes(), shape, true)
          .lookupClass()
          .asSubclass(Loops.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot copy the class LoopsTemplate", e);
    }
  }
}
