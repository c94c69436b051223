package dev.culebra.internal.krylov;

import dev.culebra.internal.krylov.Scalar.Register;
import java.util.List;

/** One statement of a {@link Recurrence}, whose methods say what each does. */
public sealed interface Step {
  /** A work vector. */
  record Vector(int index) {}

  record Term(Scalar factor, Vector vector) {}

  record Combine(Vector target, List<Term> terms) implements Step {}

  record Dot(Register result, Vector conjugated, Vector other) implements Step {}

  record Append(Vector vector) implements Step {}

  record Orthogonalize(Vector vector, int pass) implements Step {}

  /** A call of the caller's operator or preconditioner. */
  sealed interface Apply extends Step {
    Vector source();

    Vector target();
  }

  record Multiply(Vector source, Vector target) implements Apply {}

  record Precondition(Vector source, Vector target) implements Apply {}

  /** A statement that touches no vector. */
  sealed interface OnScalars extends Step {}

  record Assign(Register target, Scalar value) implements OnScalars {}

  record Subdiagonal(Scalar value) implements OnScalars {}

  record BreakIf(Scalar value, Scalar floor, int cause) implements OnScalars {}

  record Finish(Scalar residual) implements OnScalars {}
}
