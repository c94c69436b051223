package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.view.Strided;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import java.util.function.LongBinaryOperator;

/**
 * The loops over one function and one operator. Each pair has its own copy of {@link
 * LoopsTemplate}, in which the two are constants, so the JIT compiles them as if they had been
 * written out.
 */
public abstract class Loops {
  /** A hidden class is unloaded once nothing refers to it. */
  private static final BoundedCache<List<Code>, Loops> LOADED = new BoundedCache<>(256, _ -> {});

  /**
   * What a copy of the template is made for. Inputs past {@code arity} are never read.
   *
   * @param widens whether the function gives floats, and the operator takes doubles
   */
  record Shape(
      MethodHandle function,
      MethodHandle operator,
      int arity,
      ElementKind first,
      ElementKind second,
      ElementKind third,
      ElementKind result,
      boolean widens) {}

  public static Loops of(Program function, Program operator) {
    return LOADED.get(List.of(function.code(), operator.code()), Loops::define);
  }

  /** {@return the loops of an operator over elements as they are} */
  public static Loops of(Program operator) {
    return of(Program.identity(operator.code().inputs().getFirst()), operator);
  }

  /** {@return an operator or comparator, for one thread to use} */
  public final LongBinaryOperator bind(Program operator) {
    long[] frame = Evaluator.newFrame(operator);
    return (a, b) -> combine(a, b, frame);
  }

  public abstract long combine(long a, long b, long[] frame);

  /** {@return a result of the function, as the operator takes it} */
  public abstract long widen(long element);

  /** {@return a fold, in the type of the function's results} */
  public abstract long narrow(long fold);

  /** Writes the function's results in a range. */
  public abstract void map(Strided[] inputs, long from, long to, long[] frame, Strided out);

  /** {@return the fold of the function's results in a range that is not empty} */
  public abstract long fold(
      Strided[] inputs, long from, long to, long[] frame, long[] operatorFrame);

  /** Scans a range, starting from {@code carry}. */
  public abstract void scan(
      Strided in, long from, long to, long carry, boolean exclusive, long[] frame, Strided out);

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
            result,
            result == ElementKind.F32 && codes.getLast().result().kind() == ElementKind.F64);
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
