package dev.culebra.internal.krylov;

import dev.culebra.internal.krylov.Formula.Register;
import java.util.List;

/** One statement of a {@link Recurrence}, whose methods say what each does. */
public sealed interface Statement {
  /** A work vector. */
  record Vector(int index) {}

  record Term(Formula factor, Vector vector) {}

  record Combine(Vector target, List<Term> terms) implements Statement {}

  record Dot(Register result, Vector conjugated, Vector other) implements Statement {}

  record Append(Vector vector, int basis) implements Statement {}

  record Orthogonalize(Vector vector, int pass) implements Statement {}

  /** A call of the caller's operator or preconditioner. */
  sealed interface Apply extends Statement {
    Vector source();

    Vector target();
  }

  record Multiply(Vector source, Vector target) implements Apply {}

  record MultiplyAdjoint(Vector source, Vector target) implements Apply {}

  record Precondition(Vector source, Vector target) implements Apply {}

  /** A statement that touches no vector. */
  sealed interface OnScalars extends Statement {}

  record Assign(Register target, Formula value) implements OnScalars {}

  record Subdiagonal(Formula value) implements OnScalars {}

  record BreakIf(Formula value, Formula floor, int cause) implements OnScalars {}

  record Finish(Formula residual) implements OnScalars {}
}
