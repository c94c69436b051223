package dev.culebra.solve;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.ResourceGroup;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.internal.krylov.Problem;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import org.jspecify.annotations.Nullable;

/** What the solves with one operator share. Each part is made when it is first needed. */
final class Workspace<T extends Numeric<?>> {
  final Settings settings;
  final DeviceStream stream;
  final LinearOperator<T> a;
  final @Nullable Preconditioner<T> preconditioner;
  final ResourceGroup parts;
  final int restart;
  final Strategy strategy;
  private @Nullable Engine<T> engine;
  private @Nullable DeviceBuffer<T> checkpoint;

  Workspace(
      Settings settings,
      DeviceStream stream,
      LinearOperator<T> a,
      @Nullable Preconditioner<T> preconditioner,
      @Nullable NullSpace<T> nullSpace) {
    this.settings = settings;
    this.stream = stream;
    this.a = a;
    this.preconditioner = nullSpace == null ? preconditioner : nullSpace.around(preconditioner);
    strategy =
        new Strategy(
            settings.method().toString(),
            preconditioner == null ? "none" : "given",
            settings.restart());
    restart = (int) Math.min(Math.min(settings.restart(), settings.maxIterations()), a.rows());
    parts = stream.newGroup();
  }

  Engine<T> engine(ElementType<T> type) {
    if (engine == null) {
      Problem<T> problem =
          new Problem<>(
              stream,
              parts,
              type,
              settings.method().recurrence(preconditioner != null),
              a,
              preconditioner,
              preconditioner instanceof Jacobi<T> jacobi ? jacobi.diagonal : null,
              restart);
      engine = parts.make(() -> Engine.open(problem));
    }
    return engine;
  }

  /** {@return room for a copy of x} */
  DeviceBuffer<T> checkpoint(ElementType<T> type) {
    if (checkpoint == null) {
      checkpoint = parts.make(() -> stream.allocate(type, a.cols()));
    }
    return checkpoint;
  }
}
