package dev.culebra.internal.formula.scalar;

import dev.culebra.ElementKind;
import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.view.Strided;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** The host's loops over one operator or comparator, for the scans and sorts. */
public abstract class Loops {
  private static final BoundedCache<List<?>, Loops> LOADED = new BoundedCache<>(256, _ -> {});

  /** What a copy of {@link LoopsTemplate} is made for; the operator may take wider elements. */
  record Shape(MethodHandle operator, ElementKind elements, boolean widensFloats) {}

  public static Loops of(ElementKind elements, Program operator) {
    Code code = operator.code();
    return LOADED.get(
        List.of(elements, code),
        _ ->
            HiddenCopies.make(
                MethodHandles.lookup(),
                "LoopsTemplate",
                Loops.class,
                new Shape(
                    Evaluator.compile(code),
                    elements,
                    elements == ElementKind.F32 && code.inputs().getFirst() == ElementKind.F64)));
  }

  /** {@return the loops of an operator over elements as they are} */
  public static Loops of(Program operator) {
    return of(operator.code().inputs().getFirst(), operator);
  }

  /** {@return an operator or comparator, for one thread to use} */
  public final LongBinaryOperator bind(Program operator) {
    long[] frame = Evaluator.newFrame(operator);
    return (a, b) -> combine(a, b, frame);
  }

  public abstract long combine(long a, long b, long[] frame);

  /** {@return an element, as the operator takes it} */
  public abstract long widen(long element);

  /** {@return a fold, in the elements' type} */
  public abstract long narrow(long fold);

  /** {@return the fold of a range that is not empty} */
  public abstract long fold(Strided in, long from, long to, long[] frame);

  /**
   * Scans a range, starting from {@code carry}.
   *
   * @param record where to report a total that the elements' type cannot hold; or 0
   */
  public abstract void scan(
      Strided in,
      long from,
      long to,
      long carry,
      boolean exclusive,
      long[] frame,
      long record,
      Strided out);
}
