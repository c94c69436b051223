package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an engine runs.
 *
 * @param diagonal the preconditioner again, if it is one that can be fused
 * @param basisColumns 0 for a method that keeps no basis
 */
public record Problem<T extends Numeric<?>>(
    DeviceStream stream,
    ElementType<T> type,
    Recurrence recurrence,
    LinearOperator<T> operator,
    @Nullable Preconditioner<T> preconditioner,
    @Nullable InverseDiagonal<T> diagonal,
    int basisColumns) {
  long order() {
    return operator.rows();
  }

  void apply(Statement.Apply step, DeviceBuffer<T> source, DeviceBuffer<T> target) {
    switch (step) {
      case Statement.Multiply _ -> operator.apply(stream, source, target);
      case Statement.Precondition _ ->
          Objects.requireNonNull(preconditioner).apply(stream, source, target);
    }
  }

  boolean isCapturable() {
    return operator.isCapturable() && (preconditioner == null || preconditioner.isCapturable());
  }
}
