package dev.culebra.blas;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.internal.blas.spi.Arguments;

/** What {@link Blas} and its helpers share: a stream's one invocation, and its arguments. */
class Routines {
  final DeviceStream stream;
  final Equations equations;
  final Arguments args;
  private final Invocation invocation;

  Routines(DeviceStream stream) {
    this.stream = stream;
    this.invocation = new Invocation(stream);
    this.equations = new Equations(invocation);
    this.args = invocation.args;
  }

  Routines(Routines shared) {
    this.stream = shared.stream;
    this.invocation = shared.invocation;
    this.equations = shared.equations;
    this.args = shared.args;
  }

  /** Locks the stream for a routine in the precision of {@code operand}. */
  final Invocation begin(DeviceArray<?> operand) {
    return begin(operand.type());
  }

  final Invocation begin(ElementType<?> type) {
    return invocation.begin(type);
  }
}
