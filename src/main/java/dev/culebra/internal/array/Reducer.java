package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An associative and commutative operator, with the bits of its identity. */
public record Reducer(Program operator, long identity) {
  private static final Map<List<?>, Reducer> BUILT_IN = new ConcurrentHashMap<>();

  /** {@return the one object for a sum, a minimum or a maximum, so that equal folds are found} */
  public static Reducer of(Op op, ElementKind kind) {
    return BUILT_IN.computeIfAbsent(
        List.of(op, kind),
        _ ->
            new Reducer(
                Program.operator(kind, op),
                op == Op.ADD ? 0 : op == Op.MIN ? Elements.greatest(kind) : Elements.least(kind)));
  }
}
