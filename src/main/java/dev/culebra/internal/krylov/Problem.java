package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.ResourceGroup;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an engine runs.
 *
 * @param parts owns what the engine makes later
 * @param diagonal the preconditioner again, if it is one that can be fused
 * @param basisColumns 0 for a method that keeps no basis
 */
public record Problem<T extends Numeric<?>>(
    DeviceStream stream,
    ResourceGroup parts,
    ElementType<T> type,
    Recurrence recurrence,
    LinearOperator<T> operator,
    @Nullable Preconditioner<T> preconditioner,
    @Nullable InverseDiagonal<T> diagonal,
    int basisColumns) {
  /** {@return the length of every vector} Those on the shorter side of a rectangle end in zeros. */
  long order() {
    return Math.max(operator.rows(), operator.cols());
  }

  boolean isSquare() {
    return operator.rows() == operator.cols();
  }

  void apply(Statement.Apply step, DeviceBuffer<T> source, DeviceBuffer<T> target) {
    long rows = operator.rows();
    long cols = operator.cols();
    switch (step) {
      case Statement.Multiply _ ->
          operator.apply(stream, source.slice(0, cols), target.slice(0, rows));
      case Statement.MultiplyAdjoint _ ->
          operator.applyAdjoint(stream, source.slice(0, rows), target.slice(0, cols));
      case Statement.Precondition _ ->
          Objects.requireNonNull(preconditioner)
              .apply(stream, source.slice(0, cols), target.slice(0, cols));
    }
  }

  boolean isCapturable() {
    return operator.isCapturable() && (preconditioner == null || preconditioner.isCapturable());
  }
}
