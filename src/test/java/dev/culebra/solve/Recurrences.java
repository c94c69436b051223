package dev.culebra.solve;

import dev.culebra.internal.krylov.Recurrence;
import java.util.stream.Stream;

/** Shows the methods to tests in other packages. */
public final class Recurrences {
  private Recurrences() {}

  public static Stream<Recurrence> preconditioned() {
    return Stream.of(Method.CG, Method.BICGSTAB, Method.GMRES)
        .map(method -> method.recurrence(true));
  }
}
