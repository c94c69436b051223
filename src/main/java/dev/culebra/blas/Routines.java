package dev.culebra.blas;

import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.internal.blas.Arguments;

/** The base of {@link Blas}, whose routines stand in a class for each level. */
abstract sealed class Routines permits Level1 {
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

  /** Locks the stream for a routine in the precision of {@code operand}. */
  final Invocation begin(DeviceMemory<?> operand) {
    return begin(operand.type());
  }

  final Invocation begin(ElementType<?> type) {
    return invocation.begin(type);
  }
}
